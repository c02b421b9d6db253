"""Stop a cell that takes too much memory, too many processes or too much disk."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event, Thread
from typing import Self

import psutil

# Each limit is several times what the compiler needs for a cell of the assignments.
MEMORY = 2.0  # GB
MAX_PROCESSES = 200
MAX_WRITTEN = 500_000_000  # bytes
INTERVAL = 0.05  # seconds, in which a program can fill some 100 MB


def total(measure: Callable[[psutil.Process], int], processes: Iterable[psutil.Process]) -> int:
    amount = 0
    for process in processes:
        with suppress(psutil.Error):  # it has just ended
            amount += measure(process)
    return amount


def written(process: psutil.Process) -> int:
    """Return the bytes that a process and its ended children wrote. Only Linux counts them."""
    return int(process.io_counters().write_chars) if psutil.LINUX else 0


class Watch:
    """Watch the processes that a kernel starts for one cell, and leave none of them running.

    The system's own limits will not do: they bind one process or the whole account, and
    control groups need rights that an instructor may not have.
    """

    def __init__(self, kernel: int, memory: float) -> None:
        self.kernel, self.memory = psutil.Process(kernel), memory
        # The launcher leads one session, and GoNB another.
        self.leaders = {kernel, *(child.pid for child in self.kernel.children())}
        self.kernels_own = self.family()
        self.written_before = total(written, self.kernels_own)
        self.excess = ""  # what the cell was stopped for
        self.done = Event()
        self.thread = Thread(target=self.watch, daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.done.set()
        self.thread.join()
        self.kill()

    def family(self) -> set[psutil.Process]:
        """Return the kernel's descendants and its sessions, in which an orphan stays."""
        found = set()
        with suppress(psutil.Error):
            found.update(self.kernel.children(recursive=True))
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) in self.leaders:
                    found.add(psutil.Process(pid))
        return found

    def watch(self) -> None:
        while not self.done.wait(INTERVAL):
            family = self.family()
            started = family - self.kernels_own
            if len(started) > MAX_PROCESSES:
                self.excess = f"started more than {MAX_PROCESSES} processes"
            elif total(lambda p: p.memory_info().rss, started) > self.memory * 1e9:
                self.excess = f"used more than {self.memory:g} GB of memory"
            elif total(written, family) - self.written_before > MAX_WRITTEN:
                self.excess = f"wrote more than {MAX_WRITTEN // 10**6} MB"
            if self.excess:
                self.kill()

    def kill(self) -> None:
        """Freeze the cell's processes until no new one appears, and only then end them."""
        frozen: set[psutil.Process] = set()
        while running := self.family() - self.kernels_own - frozen:
            for process in running:
                with suppress(psutil.Error):
                    process.suspend()
            frozen |= running
        for process in frozen:
            with suppress(psutil.Error):
                process.kill()
