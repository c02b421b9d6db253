"""The marking server on a spare port of this machine, and Chromium to look at it."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import SkipTest

from selenium.webdriver import Chrome, ChromeOptions, ChromeService

from .. import ROOT

TOKEN = "test"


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


@contextmanager
def marking_server(course: Path) -> Iterator[str]:
    """Run make mark, and return its address."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = f"--no-browser --ip=127.0.0.1 --port={port} --IdentityProvider.token={TOKEN}"
    quiet = "--ServerApp.log_level=ERROR"
    command = ["make", "-s", "--old-file=setup", "mark", f"COURSE={course}"]
    with subprocess.Popen(
        [*command, f"LAB_FLAGS={flags} {quiet}"], cwd=ROOT, start_new_session=True
    ) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None, "make mark has ended"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGTERM)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
