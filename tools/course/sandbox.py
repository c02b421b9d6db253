"""Start the kernel inside bubblewrap, with no network and no sight of the course."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import AsyncKernelManager

from . import ROOT, CourseError

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache"]
CHECKOUT = ["go.mod", "go.sum", "pkg", "data", "tools/kernel"]  # what a kernel needs of it
OLDEST = (0, 5)  # the bubblewrap that brought --clearenv


def require_bubblewrap() -> None:
    needs = "SANDBOX=1 needs bubblewrap {}.{} or later".format(*OLDEST)
    if not shutil.which("bwrap"):
        raise CourseError(f"{needs}: install it, so that bwrap is on PATH")
    version = subprocess.check_output(["bwrap", "--version"], text=True).strip()
    if tuple(map(int, re.findall(r"\d+", version))) < OLDEST:
        raise CourseError(f"{needs}, and this is {version}")


def go_env(name: str) -> str:
    return subprocess.check_output(["go", "env", name], text=True).strip()


class SandboxedKernel(AsyncKernelManager):
    """A kernel that can write only to a folder of its own, which goes when it stops."""

    def __init__(self, **settings: Any) -> None:  # noqa: ANN401 (traitlets takes anything)
        self.folder = TemporaryDirectory(prefix="lsalab-")
        self.home = Path(self.folder.name)
        super().__init__(
            transport="ipc",
            ip=str(self.home / "socket"),
            connection_file=str(self.home / "kernel.json"),
            **settings,
        )

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        # Go must write to its build cache, but a shared one could be poisoned for the next
        # student. Each kernel gets its own, of links to the read-only original.
        cache = go_env("GOCACHE")
        shutil.copytree(cache, self.home / "cache", copy_function=os.symlink)
        modules = go_env("GOMODCACHE")
        assert self.kernel_spec is not None
        variables = self.kernel_spec.env | {
            "HOME": str(self.home),
            "PATH": f"{sys.prefix}/bin:/usr/bin:/bin",
            "GOCACHE": str(self.home / "cache"),
            "GOMODCACHE": modules,
            "LSALAB_STUDENT": os.environ.get("LSALAB_STUDENT", ""),
            "LSALAB_COMPLETION": "off",
        }
        command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv"]
        command += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        (self.home / "tmp").mkdir()  # on the disk, where files do not count as memory
        command += ["--bind", str(self.home / "tmp"), "/tmp"]
        tools = [sys.prefix, os.path.realpath(sys.prefix), cache, modules]
        for path in [*SYSTEM, *tools, *(str(ROOT / name) for name in CHECKOUT)]:
            command += ["--ro-bind-try", path, path]
        command += ["--bind", str(self.home), str(self.home), "--chdir", str(self.home)]
        for name, value in variables.items():
            command += ["--setenv", name, value]
        return command + super().format_kernel_cmd(extra_arguments)

    async def cleanup_resources(self, restart: bool = False) -> None:  # type: ignore[override]
        await super().cleanup_resources(restart)
        self.folder.cleanup()
