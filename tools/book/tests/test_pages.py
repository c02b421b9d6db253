"""Every page can be read, in both themes, on a phone and on a laptop."""

from reader import LAPTOP, PHONE, ReaderCase

from build import BOOK

EVERYWHERE = ["clipped", "faintText", "sidewaysText"]
ON_A_LAPTOP = [*EVERYWHERE, "sidewaysPrint", "undrawnFormulas", "undescribedFigures"]

WORDS = "a reason that takes many words " * 12
NUMBERS = '<td style="white-space:nowrap">1.2345e-06</td>' * 24
# Every kind of output, whether or not a notebook has one today.
OUTPUTS = f"""
    <p>{WORDS} {"unbroken" * 30}</p> <pre>{WORDS}</pre> <ol><li>{WORDS}</li></ol>
    <details><summary>Notes</summary><p>{WORDS}</p></details> <progress value="0.5"></progress>
    <table><tr><th colspan="2">Section</th></tr><tr><th>Name</th><td><p>{WORDS}</td></tr></table>
    <table><thead><tr><th>k</th></tr></thead><tr>{NUMBERS}</tr></table>"""


class PagesTest(ReaderCase):
    def faults(self) -> dict[str, list[str]]:
        """Return what is wrong with the open page, under the name of each check that fails."""
        found = {f"laptop, light: {probe}": self.ask(f"{probe}()") for probe in ON_A_LAPTOP}
        self.emulate(PHONE, "dark")
        found |= {f"phone, dark: {probe}": self.ask(f"{probe}()") for probe in EVERYWHERE}
        self.emulate(LAPTOP, "light")
        return {check: lines[:5] for check, lines in found.items() if lines}

    def test_every_page(self) -> None:
        pages = [str(page.relative_to(BOOK)) for page in sorted(BOOK.glob("*/**/*.html"))]
        self.assertIn("notebooks/00-tour.html", pages)
        for page in [*pages, "README.html", "search.html?q=mixing+time"]:
            with self.subTest(page):
                self.open(page)
                self.assertEqual(self.faults(), {})
        # A script that fails, or a request for something that is not on disk, is logged.
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_every_kind_of_output_in_a_theme_that_is_not_the_systems(self) -> None:
        self.open("notebooks/00-tour.html")
        self.browser.execute_script("all('.text_html')[0].innerHTML = arguments[0]", OUTPUTS)
        for theme in "light", "dark":
            with self.subTest(theme):
                self.ask(f"document.body.dataset.theme = '{theme}'")
                self.assertEqual(self.faults(), {})

    def test_a_formula_that_is_longer_than_its_line(self) -> None:
        self.open("notebooks/00-tour.html")
        formula = "MathJax.tex2svg('x+'.repeat(20), { display: false })"
        self.ask(f"all('article p .math')[0].append({formula})")
        self.assertEqual(self.faults(), {})

    def test_the_probes_see_faults(self) -> None:
        self.emulate(PHONE, "dark")
        self.open("notebooks/01-recursion-and-assumptions.html")
        for probe, selector, style in [
            ("faintText", ".cell_output", "background: #ddd"),
            ("clipped", ".text_html", "overflow: hidden; text-indent: 99em"),
            ("clipped", ".math-wrapper", "font-size: 4em; overflow: visible"),
            # Centred like this, a wide equation scrolls, but not to its left side.
            ("clipped", "div.math", "font-size: 4em; display: flex; justify-content: center"),
            ("sidewaysText", ".text_html > p", "width: 99em"),
        ]:
            with self.subTest(style):
                before = self.ask(f"{probe}()")
                self.ask(f"all('{selector}').forEach(element => element.style = '{style}')")
                after = self.ask(f"{probe}()")
                self.ask(f"all('{selector}').forEach(element => element.style = '')")
                self.assertGreater(len(after), len(before))
