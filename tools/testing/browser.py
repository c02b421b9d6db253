"""Chromium, to look at pages as a reader would."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import SkipTest

from selenium.webdriver import Chrome, ChromeOptions, ChromeService


@contextmanager
def chromium() -> Iterator[Chrome]:
    """Start a browser that can look up no name, as on a machine with no network."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        raise SkipTest("chromium and chromedriver are not installed")
    options = ChromeOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.add_argument("--disable-dev-shm-usage")  # a container has little
    options.add_argument("--no-proxy-server")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    if os.getuid() == 0:  # Chromium's sandbox refuses to run as root
        options.add_argument("--no-sandbox")
    with Chrome(options, ChromeService(driver)) as browser:
        yield browser
