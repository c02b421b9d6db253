"""Usage: sweeper.py SESSION FOLDER

Wait for standard input to close, then end every process of a session and remove a folder.
The launcher holds that pipe, so this happens however it ends, even if it is killed.
"""

import os
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil


def members(leader: int, leader_of: Callable[[int], int]) -> set[int]:
    """Return the processes of a session, with os.getsid, or of a group, with os.getpgid."""
    found = set()
    for pid in psutil.pids():
        with suppress(OSError):  # it has just ended
            if leader_of(pid) == leader:
                found.add(pid)
    return found


def send(pids: set[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


def sweep(session: int, folder: str) -> None:
    killed: set[int] = set()
    while living := members(session, os.getsid) - killed:
        send(living, signal.SIGKILL)
        killed |= living
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    sweep(int(sys.argv[1]), sys.argv[2])
