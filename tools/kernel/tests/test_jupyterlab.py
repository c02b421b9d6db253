"""A first visit to JupyterLab, in a real browser with no network."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from selenium.webdriver import Chrome
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from testing.browser import chromium
from testing.server import TOKEN, jupyterlab

from .notebook import wait_for

FILLER = "A line.\n\n" * 100
MANUAL = f"# Manual\n\n{FILLER}## Lemma 5, with κ\n\n[Back](#manual)\n\n{FILLER}"
CELLS = [
    new_markdown_cell("See [the lemma](manual.md#lemma-5-with-κ)."),
    new_code_cell('%%\npanic("a slip")'),
    new_code_cell('%%\nfmt.Print("ran")'),
]
KERNEL = {"name": "lsalab", "display_name": "Go (lsalab)", "language": "go"}
# Finds an element by its selector and text, if it is neither covered nor scrolled away.
IN_SIGHT = """
const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find((element) => {
    const box = element.getBoundingClientRect();
    const seen = document.elementFromPoint(box.left + 5, box.top + box.height / 2);
    return element.textContent.includes(text) && element.contains(seen);
});
"""


class FirstVisit(TestCase):
    browser: Chrome

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())
        cls.browser.set_window_size(1280, 800)
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        (folder / "manual.md").write_text(MANUAL)
        notebook = new_notebook(cells=CELLS, metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, folder / "mine.ipynb")
        address = cls.enterClassContext(jupyterlab("lab", f"DIR={folder}"))
        cls.browser.get(f"{address}/lab/tree/mine.ipynb?token={TOKEN}")

    def see(self, selector: str, text: str) -> WebElement:
        """Wait until an element with this text is in sight."""
        return wait_for(lambda: self.browser.execute_script(IN_SIGHT, selector, text))

    def test_link_opens_the_manual_rendered_at_its_heading(self) -> None:
        self.addCleanup(lambda: self.see(".lm-TabBar-tab", "mine.ipynb").click())
        self.see("a", "the lemma").click()
        self.see(".jp-MarkdownViewer h2", "Lemma 5")
        self.see(".jp-MarkdownViewer a", "Back").click()
        self.see(".jp-MarkdownViewer h1", "Manual")

    def test_run_all_stops_at_a_failed_cell(self) -> None:
        self.see(".jp-StatusBar-TextItem", "Go (lsalab) | Idle")
        self.see(".lm-MenuBar-item", "Run").click()
        self.see("[data-command='runmenu:run-all']", "Run All Cells").click()
        self.see(".jp-OutputArea-output", "a slip")
        prompts = self.browser.find_elements(By.CSS_SELECTOR, ".jp-CodeCell .jp-InputPrompt")
        wait_for(lambda: "[*]:" not in [prompt.text for prompt in prompts])
        self.assertEqual([prompt.text for prompt in prompts], ["[1]:", "[ ]:"])
