"""GoNB's process, in a folder and a session of its own, and the programs that it starts."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import sweeper
from workspace import Workspace

FLAGS = [
    "-raw_error",  # puts the compiler's message in a failed cell's error
    # Drop these three to see GoNB's log.
    "-logtostderr=false",
    "-stderrthreshold=FATAL",
    "-log_file=/dev/null",
]
CHANNELS = ["shell", "iopub", "stdin", "control", "hb"]
GRACE = 5.0  # seconds for an interrupted program to save its work and end


class GoNB:
    """A running GoNB, which listens on sockets in its folder and signs with Jupyter's key."""

    def __init__(self, connection: dict[str, Any], file_name: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="lsalab-")).resolve()
        self.workspace = Workspace(self.folder)
        ports = {f"{name}_port": number for number, name in enumerate(CHANNELS, 1)}
        self.connection = connection | ports | {"transport": "ipc", "ip": f"{self.folder}/socket"}
        own_file = self.folder / file_name  # GoNB's widgets take the kernel's id from this name
        own_file.write_text(json.dumps(self.connection))
        self.process = subprocess.Popen(
            [Path(sys.prefix, "bin/gonb"), "--kernel", own_file, *FLAGS],
            env=os.environ | self.workspace.variables,
            start_new_session=True,
        )
        self.sweeper = subprocess.Popen(
            [sys.executable, "-I", sweeper.__file__, str(self.process.pid), self.folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sweeper.communicate()
        self.process.wait()

    def require_alive(self) -> None:
        if self.process.poll() is not None:
            sys.exit(f"lsalab: GoNB has ended with status {self.process.returncode}")

    def programs(self) -> set[int]:
        """Return the cell's compiler or program, and their children. gopls has another group."""
        return sweeper.members(self.process.pid, os.getpgid) - {self.process.pid}

    def end_gopls(self) -> None:
        """Do without completion and help, and save the seconds in which gopls reads the library."""
        leader = self.process.pid
        others = sweeper.members(leader, os.getsid) - sweeper.members(leader, os.getpgid)
        sweeper.send(others, signal.SIGKILL)


class Interruption:
    """One press of Stop, which lasts until the cell ends.

    GoNB would interrupt only a program that is running at that moment. A cell is several
    programs in turn, so here each is interrupted once, as it appears.
    """

    def __init__(self, gonb: GoNB) -> None:
        self.gonb = gonb
        self.deadline = time.monotonic() + GRACE
        self.interrupted: set[int] = set()

    def press(self) -> None:
        programs = self.gonb.programs()
        if time.monotonic() > self.deadline:
            sweeper.send(programs, signal.SIGKILL)
        else:
            sweeper.send(programs - self.interrupted, signal.SIGINT)
            self.interrupted |= programs
