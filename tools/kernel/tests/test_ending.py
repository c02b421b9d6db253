"""However the kernel ends, it leaves no process and no folder behind."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

import psutil

from .notebook import PATIENCE, is_running, notebook, wait_for

STUBBORN = """%%
signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
exec.Command("sleep", "3600").Start()
os.WriteFile(filepath.Join(os.TempDir(), "results"), nil, 0o600)
fmt.Println("started")
time.Sleep(time.Hour)
"""
JUPYTER = """
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel(startup_timeout={patience}, kernel_name="lsalab")
print(manager.connection_file, flush=True)
input()
"""


class Ending(TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.notebook = self.enterContext(notebook(self.folder, TMPDIR=str(self.folder)))
        self.notebook.start(STUBBORN)
        self.processes = self.notebook.processes()
        self.assertLessEqual({"gonb", "gopls", "sleep"}, {p.name() for p in self.processes})
        (self.own_folder,) = self.folder.glob("lsalab-*")

    def assert_nothing_is_left(self) -> None:
        wait_for(lambda: not any(map(is_running, self.processes)))
        self.assertFalse(self.own_folder.exists())
        self.assertTrue((self.folder / "results").exists())

    def test_shutdown(self) -> None:
        launcher = self.notebook.manager.provisioner.process
        self.notebook.manager.shutdown_wait_time = PATIENCE
        self.notebook.manager.shutdown_kernel()
        self.assertEqual(launcher.returncode, 0)
        self.assert_nothing_is_left()

    def test_restart(self) -> None:
        self.notebook.manager.restart_kernel()
        self.assert_nothing_is_left()
        self.notebook.client.wait_for_ready(PATIENCE)
        outcome = self.notebook.run('%%\nfmt.Print("anew")')
        self.assertEqual([outcome.shown, outcome.reply["execution_count"]], ["anew", 1])

    def test_kill(self) -> None:
        self.notebook.manager.shutdown_kernel(now=True)
        self.assert_nothing_is_left()

    def test_crash_of_gonb(self) -> None:
        next(p for p in self.processes if p.name() == "gonb").kill()
        self.assert_nothing_is_left()


class Orphan(TestCase):
    def test_kernel_ends_when_jupyter_is_killed(self) -> None:
        command = [sys.executable, "-c", JUPYTER.format(patience=PATIENCE)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jupyter:
            Path(jupyter.stdout.readline().decode().strip()).unlink()
            processes = psutil.Process(jupyter.pid).children(recursive=True)
            self.assertIn("gonb", [p.name() for p in processes])
            jupyter.kill()
        wait_for(lambda: not any(map(is_running, processes)))
