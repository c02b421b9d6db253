"""The Go workspace in which cells are built against the checkout.

GoNB sends gopls every Go file under the folders of its own go.work, those in .env included,
and gopls then never answers. So go.work lies above GoNB's folder, where only Go looks.
"""

import json
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scratch = folder / "t"  # a short name, as a socket's path may have only 100 bytes
        self.scratch.mkdir()
        self.variables = {"TMPDIR": str(self.scratch), "GOTMPDIR": str(self.scratch)}
        self.started = time.time()
        self.tracked: set[Path] = set()

    @property
    def cells(self) -> Path:
        """The module that GoNB makes for the cells."""
        return next(self.scratch.glob("gonb_*"))

    def create(self) -> str:
        """Join the cells to the checkout, and return GoNB's first commands."""
        subprocess.run(["go", "work", "init", self.cells, ROOT], cwd=self.folder, check=True)
        # The checkout's go.mod has every module, so `go get` would only cost time. And what a
        # cell saves in the user's temporary folder must outlast the kernel.
        return "%noautoget\n" + command("%env TMPDIR", Path(tempfile.gettempdir()))

    def prepare_gopls(self) -> str:
        """Return the commands that keep gopls up to date on packages that have been edited."""
        # %reset writes the same go.mod again. At a new date, GoNB would add it to gopls's copy,
        # and gopls can do nothing with a doubled one.
        with suppress(FileNotFoundError):  # %reset is at work
            os.utime(self.cells / "go.mod", (self.started, self.started))
        edited = {path.parent for path in ROOT.glob("pkg/**/*.go") if changed(path, self.started)}
        commands = ""
        for package in edited - self.tracked:
            self.tracked.add(package)
            link = self.folder / f"edited-{len(self.tracked)}"  # in ASCII, as ROOT may not be
            link.symlink_to(package)
            commands += command("%track", link)
        return commands


def command(start: str, path: Path) -> str:
    """Return a line for GoNB, or nothing if the path is not ASCII, which GoNB would garble."""
    return f"{start} {json.dumps(str(path))}\n" if str(path).isascii() else ""


def changed(path: Path, since: float) -> bool:
    try:
        return path.stat().st_ctime >= since
    except OSError:  # an editor's lock file is a link to nothing
        return False
