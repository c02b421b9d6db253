"""A reader of the built book, in Chromium, from disk and with no network."""

import unittest
from pathlib import Path
from typing import Any
from urllib.parse import quote

from selenium.webdriver import Chrome

from build import BOOK
from testing.browser import chromium

PHONE, LAPTOP = 390, 1280
PROBES = (Path(__file__).parent / "probes.js").read_text()


class ReaderCase(unittest.TestCase):
    browser: Chrome
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())
        cls.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": PROBES})

    def setUp(self) -> None:
        self.emulate(LAPTOP)

    def open(self, address: str) -> None:
        self.browser.get(f"{BOOK.as_uri()}/{address}")
        self.ask("settled()")

    def search(self, query: str) -> list[dict[str, Any]]:
        self.open(f"search.html?q={quote(query)}")
        return self.ask("searchResults()")

    def emulate(self, width: int, theme: str = "light") -> None:
        """Set the window's width, and the theme that the system prefers."""
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def ask(self, expression: str) -> Any:  # noqa: ANN401
        """Return the value of some JavaScript, once it has one. It may call probes.js."""
        return self.browser.execute_script(f"return {expression}")
