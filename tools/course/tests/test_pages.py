"""The marking page and the feedback, in a real browser with no network."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from nbformat.v4 import new_markdown_cell
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from testing.browser import chromium
from testing.server import TOKEN, jupyterlab

from ..records import grades_of
from ..settings import Course
from .classroom import Classroom

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "YPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
ESSAY = r"""If `a<b && c>d`, then $\frac{1}{\epsilon} < \tau$, and
$$\mathbb{E}\|\theta_k\|^2 \le @LONG@ 1.$$
<script>document.title = "taken over"</script>

![my plot](attachment:plot.png) <img src="attachment:plot.png" width="200">
""".replace("@LONG@", r"\gamma_{\max}^2 + " * 15)
PHONE, LAPTOP = 390, 1280  # pixels
PATIENCE = 30  # seconds, on a busy machine


class Pages(TestCase):
    browser: Chrome
    room: Classroom
    address: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())
        cls.room = room = Classroom.from_template(Path(cls.enterClassContext(TemporaryDirectory())))
        illustrated = room.solved("b-max")
        room.answer(illustrated, "b-max", "// a<b && $c$\nSOLUTION")
        illustrated.cells.append(essay := new_markdown_cell(ESSAY))
        essay.attachments = {"plot.png": {"image/png": PIXEL}}
        room.hand_in("ada.ipynb", illustrated)
        room.hand_in("bob.ipynb", room.work_of("bob"))
        room.grade()
        room.mark("bob", "written", 1)
        (room.inbox / "ada.ipynb").unlink()
        room.hand_in("bob.ipynb", room.work_of("bob", "Another essay."))
        room.grade()
        cls.address = cls.enterClassContext(jupyterlab("mark", f"COURSE={room.root}"))
        cls.browser.get(f"{cls.address}/formgrader/gradebook?token={TOKEN}")  # as make mark does

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def open_marking(self, student: str) -> None:
        with Course(self.room.root).gradebook() as gradebook:
            (notebook,) = gradebook.find_submission("7-new", student).notebooks
            self.browser.get(f"{self.address}/formgrader/submissions/{notebook.id}/")
        self.wait_for("formgrader.grades?.loaded && formgrader.comments?.loaded")

    def wait_for(self, condition: str) -> None:
        """Wait until a condition holds, the server has replied and the page stands still."""
        script = f"return {condition} && !jQuery.active && !jQuery(':animated').length"
        WebDriverWait(self.browser, PATIENCE).until(lambda browser: browser.execute_script(script))

    def type_into(self, selector: str, text: str) -> None:
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.TAB)
        self.wait_for("true")

    def saved_mark(self, student: str) -> float | None:
        with Course(self.room.root).gradebook() as gradebook:
            grades = grades_of(gradebook.find_submission("7-new", student))
            return {grade.name: grade.manual_score for grade in grades}["written"]

    def assert_readable(self) -> None:
        """Check the open page of the illustrated essay."""
        text = self.find("body").text
        for typed in ("// a<b && $c$", "If a<b && c>d", "<script>document.title"):
            self.assertIn(typed, text)
        self.assertNotRegex(text, r"\\(frac|mathbb|max)")
        self.assertNotEqual(self.browser.title, "taken over")
        above, below = (self.find(f".box mfrac > :nth-child({n})").rect for n in (1, 2))
        self.assertLessEqual(above["y"] + above["height"], below["y"])
        pictures = self.browser.find_elements(By.CSS_SELECTOR, ".box img")
        self.assertEqual([picture.get_property("naturalWidth") for picture in pictures], [1, 1])

        for width in (PHONE, LAPTOP):
            device = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", device)
            self.assertLessEqual(int(str(self.find("html").get_property("scrollWidth"))), width)
            for first in self.browser.find_elements(By.CSS_SELECTOR, "td:first-child"):
                gap = float(first.value_of_css_property("padding-right").removesuffix("px"))
                self.assertGreater(gap, 10)

    def test_from_a_typed_mark_to_the_feedback(self) -> None:
        self.open_marking("ada")
        self.assert_readable()
        self.type_into("#written", "1,5")
        self.assertEqual(self.saved_mark("ada"), 1.5)
        for wrong in ("15", "-1", "one", "1,5,0"):
            self.type_into("#written", wrong)
            self.assertIn("Not saved: the mark must be", self.find("body").text)
            self.assertEqual(self.saved_mark("ada"), 1.5)
        self.type_into("#written-comment", "**Good**, but $x^2$ and `i<n`")

        self.room.export()
        self.assertEqual(self.room.rows["ada"]["score"], "4.5")
        self.browser.get((self.room.root / "feedback/ada/7-new/7-new.html").as_uri())
        self.assert_readable()
        self.assertEqual(self.find(".comment strong").text, "Good")
        self.assertEqual(self.find(".comment code").text, "i<n")
        self.assertTrue(self.find(".comment msup").is_displayed())

    def test_outdated_mark_waits_until_it_is_kept(self) -> None:
        self.open_marking("bob")
        buttons = self.browser.find_elements(By.CSS_SELECTOR, ".mark-graded")
        (keep,) = (button for button in buttons if button.is_displayed())
        keep.click()
        self.wait_for("true")
        self.room.export()
        row = self.room.rows["bob"]
        self.assertEqual([row["written"], row["unmarked"], row["notes"]], ["1.0", "0", ""])
