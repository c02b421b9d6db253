"""A notebook without its page: the kernel `lsalab`, driven as JupyterLab drives it."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

PATIENCE = 180  # seconds, on a busy machine with nothing compiled yet
MODULE = "github.com/lsalab/lsalab"


def wait_for[T](condition: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@dataclass
class Outcome:
    """What has come back for one request so far."""

    reply: dict[str, Any] = field(default_factory=dict)
    shown: str = ""
    is_idle: bool = False

    @property
    def status(self) -> str:
        return self.reply["status"]


class Notebook:
    def __init__(self, manager: KernelManager) -> None:
        self.manager, self.client = manager, manager.client()
        self.outcomes: dict[str, Outcome] = defaultdict(Outcome)
        self.client.start_channels()
        self.client.wait_for_ready(PATIENCE)

    def collect(self) -> None:
        for get in (self.client.get_shell_msg, self.client.get_iopub_msg):
            with suppress(Empty):
                while message := get(timeout=0):
                    self.record(message)

    def record(self, message: dict[str, Any]) -> None:
        outcome, content = self.outcomes[message["parent_header"]["msg_id"]], message["content"]
        match message["msg_type"]:
            case "stream":
                outcome.shown += content["text"]
            case "display_data" | "update_display_data":
                outcome.shown += content["data"].get("text/html", "")
            case "error":
                outcome.shown += "\n".join(content["traceback"])
            case "status":
                outcome.is_idle = content["execution_state"] == "idle"
            case kind if kind.endswith("_reply"):
                outcome.reply = content

    def finish(self, request: str) -> Outcome:
        outcome = self.outcomes[request]
        wait_for(lambda: self.collect() or (outcome.reply and outcome.is_idle))
        return outcome

    def run(self, code: str) -> Outcome:
        return self.finish(self.client.execute(code))

    def start(self, code: str, until: str = "started") -> str:
        """Send a cell, and return its id once it has printed a word."""
        cell = self.client.execute(code)
        wait_for(lambda: self.collect() or until in self.outcomes[cell].shown)
        return cell

    def complete(self, code: str) -> list[str]:
        return self.finish(self.client.complete(code)).reply["matches"]

    def inspect(self, code: str, at: str) -> str:
        request = self.client.inspect(code, code.index(at) + 1)
        return "".join(self.finish(request).reply["data"].values())

    def processes(self) -> list[psutil.Process]:
        launcher = psutil.Process(self.manager.provisioner.pid)
        return [launcher, *launcher.children(recursive=True)]


@contextmanager
def notebook(folder: Path, kernels: Path | None = None, **env: str) -> Iterator[Notebook]:
    """Start the installed kernel, or one from a folder of kernels, with more variables."""
    specs = KernelSpecManager(kernel_dirs=[str(kernels)]) if kernels else KernelSpecManager()
    manager = KernelManager(kernel_name="lsalab", kernel_spec_manager=specs)
    manager.start_kernel(cwd=folder, env=os.environ | env)
    try:
        opened = Notebook(manager)
        try:
            yield opened
        finally:
            opened.client.stop_channels()
    finally:
        if manager.has_kernel:
            manager.shutdown_kernel()
