"""What a reader does: searches, follows links, enlarges figures and downloads notebooks."""

import re
import tempfile
from pathlib import Path
from zipfile import ZipFile

import nbformat
from reader import LAPTOP, PHONE, ReaderCase
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from build import BOOK
from notebooks import NOTEBOOKS, chapters, execute

PATIENCE = 60  # Seconds, for a busy machine.


class ReadingTest(ReaderCase):
    def wait_for(self, condition: str) -> None:
        WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: self.ask(condition))

    def follow(self, selector: str) -> None:
        link = self.browser.find_element(By.CSS_SELECTOR, selector)
        address = link.get_attribute("href")
        link.send_keys(Keys.ENTER)
        self.wait_for(f"location.href == {address!r} && document.readyState == 'complete'")
        self.ask("settled()")

    def test_the_entry_leads_to_the_search_box(self) -> None:
        self.browser.get((BOOK / "index.html").as_uri())
        self.wait_for("all('input[name=q]').length")
        self.browser.find_element(By.NAME, "q").send_keys("mixing time", Keys.ENTER)
        self.wait_for("searchResults().length")
        self.follow("#search-results a")
        self.assertEqual(self.ask("all(':target > *')[0].firstChild.data"), "Mixing time")

    def test_the_best_result_is_first(self) -> None:
        self.open("search.html")
        for query, address in {
            "mixing time": "docs/glossary.html#mixing-time",
            "Theorem 7": "notebooks/03-theorem-7.html",
            "lemma 12": "notebooks/06-diminishing-steps.html#lemma-12",
            "eligibility traces": "docs/glossary.html#eligibility-trace",
            "hurw": "docs/glossary.html#hurwitz-matrix",
            "troubleshooting": "docs/notebooks.html#troubleshooting",
            "bounds.Theorem7": "reference/bounds.html#Theorem7",
            "constants.tau": "reference/lsa.html#Constants.Tau",
            "TailIndex": "reference/moments.html#TailIndex",
        }.items():
            with self.subTest(query):
                self.assertRegex(self.ask(f"rank({query!r})[0].url"), f"^{re.escape(address)}(#|$)")
        self.assertEqual(*self.ask("['TD(lambda)', 'TD(λ)'].map(query => rank(query)[0])"))

    def test_results_have_excerpts(self) -> None:
        results = self.search("stationary")
        self.assertGreater(len(results), 10)
        self.assertEqual([result for result in results if not result["excerpt"]], [])
        self.assertIn("stationary", results[-1]["marked"][0].lower())

    def test_odd_queries(self) -> None:
        self.assertEqual(self.search("<img src=zzyzx>"), [])
        self.assertIn("Nothing", self.ask("all('#search-status')[0].textContent"))
        self.assertEqual(self.ask("['', 'the', '(*'].flatMap(rank)"), [])

    def test_links_land_on_their_targets(self) -> None:
        for page, link, width in [
            ("notebooks/README.html", "[href$='#assumption-3']", PHONE),
            ("notebooks/README.html", "[href$='#Theorem7']", LAPTOP),
            ("notebooks/README.html", "[href$='#Constants.Tau']", PHONE),
            ("notebooks/09-errata.html", "[href*='docs/errata.html#']", LAPTOP),
            ("reference/td.html", ".go-index [href='#Process.System']", LAPTOP),
        ]:
            with self.subTest(link):
                self.emulate(width)
                self.open(page)
                self.follow(f"article {link}")
                self.assertIn(round(self.ask("targetTop()")), range(200))

    def test_lab_is_the_first_package(self) -> None:
        self.open("README.html")
        self.assertEqual(self.ask("all('.sidebar-tree [href*=reference]')[0].text"), "lab")

    def test_alt_text_is_the_outputs_plain_text(self) -> None:
        self.open("notebooks/00-tour.html")
        with ZipFile(BOOK / "notebooks/00-tour.zip") as archive:
            tour = nbformat.reads(archive.read("00-tour/notebooks/00-tour.ipynb"), as_version=4)
        outputs = [o.get("data", {}) for cell in tour.cells for o in cell.get("outputs", [])]
        twins = [" ".join(o["text/plain"].split()) for o in outputs if "image/png" in o]
        self.assertTrue(twins)
        self.assertEqual(self.ask("all('.cell_output img').map(image => image.alt)"), twins)

    def test_a_figure_is_enlarged(self) -> None:
        self.open("notebooks/00-tour.html")
        for width in PHONE, LAPTOP:
            with self.subTest(width=width):
                self.emulate(width)
                figure = self.browser.find_element(By.CSS_SELECTOR, ".cell_output a:has(img)")
                figure.send_keys(Keys.ENTER)
                enlarged = self.browser.find_element(By.CSS_SELECTOR, "dialog[open] img").rect
                self.assertGreater(enlarged["width"], 1.5 * figure.rect["width"])
                self.assertGreaterEqual(enlarged["x"], 0)
                ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
                self.wait_for("!all('dialog').length")
                self.assertEqual(self.browser.switch_to.active_element, figure)
                figure.click()
                self.browser.find_element(By.CSS_SELECTOR, "dialog button").click()
                self.wait_for("!all('dialog').length")

    def test_a_download_is_saved_and_runs(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        saving = {"behavior": "allow", "downloadPath": str(folder)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        self.open("notebooks/explore/01-your-own-problem.html")
        self.browser.find_element(By.PARTIAL_LINK_TEXT, "Download").click()
        saved = folder / "01-your-own-problem.zip"
        WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: saved.exists())
        with ZipFile(saved) as archive:
            archive.extractall(folder)
        (path,) = folder.rglob("*.ipynb")
        # To save time, stop one cell after the last that names a file: a load may be lazy.
        notebook = nbformat.read(path, as_version=4)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        notebook.cells = code[: 2 + max(i for i, c in enumerate(code) if "../../data/" in c.source)]
        nbformat.write(notebook, path)
        execute(path)  # It raises an error if a cell fails.

    def test_every_download_has_the_files_that_it_names(self) -> None:
        for path in chapters(NOTEBOOKS):
            place = path.relative_to(NOTEBOOKS.parent)
            cells = nbformat.read(path, as_version=4).cells
            code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
            with self.subTest(path.name), ZipFile(BOOK / place.with_suffix(".zip")) as archive:
                for name in [path.name, *re.findall(r"\.\./[\w./-]+\.\w+", code)]:
                    file = (path.parent / name).resolve().relative_to(NOTEBOOKS.parent)
                    self.assertIn(f"{path.stem}/{file}", archive.namelist())
