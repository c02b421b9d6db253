"""Running cells: the queue, failures and the stop button."""

import signal
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from .notebook import PATIENCE, Notebook, notebook, wait_for

ENDLESS = '%%\nfmt.Println("started")\ntime.Sleep(time.Hour)'
FAILING = '%%\nfmt.Fprintln(os.Stderr, "no such problem")\nos.Exit(1)'
PRINTING = '%%\nfmt.Print("ran")'
# Ends at its first or its second interrupt, or at none.
CATCHING = """%%
stop := make(chan os.Signal, 9)
signal.Notify(stop, os.Interrupt)
fmt.Println("started")
for range {interrupts} {{
	<-stop
	fmt.Println("caught")
}}
"""


class Cells(TestCase):
    notebook: Notebook
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(TemporaryDirectory()))
        cls.notebook = cls.enterClassContext(notebook(cls.folder))

    def statuses(self, *cells: str) -> list[str]:
        return [self.notebook.finish(cell).status for cell in cells]

    def assert_goes_on(self) -> None:
        self.assertEqual(self.notebook.run(PRINTING).shown, "ran")

    def test_run_all_stops_at_a_failed_cell(self) -> None:
        for name, failing in [("exit", FAILING), ("type", "%%\nx := y"), ("syntax", "func {")]:
            with self.subTest(name):
                codes = [failing, *[PRINTING] * 30]
                cells = [self.notebook.client.execute(code) for code in codes]
                self.assertEqual(self.statuses(*cells), ["error", *["aborted"] * 30])
        self.assert_goes_on()

    def test_grader_goes_on_after_a_failed_cell(self) -> None:
        execute = self.notebook.client.execute
        cells = [execute(code, stop_on_error=False) for code in (FAILING, PRINTING)]
        self.assertEqual(self.statuses(*cells), ["error", "ok"])

    def test_failure_is_told_once(self) -> None:
        self.assertEqual(self.notebook.run(FAILING).shown, "no such problem\nexit status 1")
        self.assertEqual(self.notebook.run("!exit 3").shown, "exit status 3\n")

    def test_stop_ends_the_cell_and_cancels_the_queue(self) -> None:
        running = self.notebook.start(ENDLESS)
        queued = self.notebook.client.execute(PRINTING)
        self.notebook.manager.interrupt_kernel()
        self.assertEqual(self.statuses(running, queued), ["error", "aborted"])
        self.assertEqual(self.notebook.finish(running).shown, "started\nInterrupted")
        self.assert_goes_on()

    def test_stop_cancels_the_queue_behind_a_cell_that_ends_well(self) -> None:
        running = self.notebook.start(CATCHING.format(interrupts=1))
        queued = self.notebook.client.execute(PRINTING)
        self.notebook.manager.interrupt_kernel()
        self.assertEqual(self.statuses(running, queued), ["ok", "aborted"])

    def test_program_that_ignores_stop_gets_one_signal_and_is_killed(self) -> None:
        running = self.notebook.start(CATCHING.format(interrupts=99))
        self.notebook.manager.interrupt_kernel()
        self.assertEqual(self.notebook.finish(running).shown, "started\ncaught\nInterrupted")

    def test_stop_while_compiling(self) -> None:
        # In place of a slow compiler, one that says when it has begun and never ends.
        compiler, begun = self.folder / "compiler", self.folder / "begun"
        compiler.write_text(f"#!/bin/sh\ntouch '{begun}'\nexec sleep {2 * PATIENCE}\n")
        compiler.chmod(0o755)
        self.addCleanup(self.notebook.run, '%goflags ""')
        self.notebook.run(f'%goflags "-toolexec={compiler}"')
        cells = [self.notebook.client.execute(PRINTING) for _ in range(2)]
        wait_for(begun.exists)
        self.notebook.manager.interrupt_kernel()
        self.assertEqual(self.statuses(*cells), ["error", "aborted"])
        self.assertEqual(self.notebook.finish(cells[0]).shown, "Interrupted")

    def test_stop_between_a_cells_programs_reaches_the_next(self) -> None:
        running = self.notebook.start(f"!echo started; sleep {2 * PATIENCE}; true\n{ENDLESS}")
        self.notebook.manager.signal_kernel(signal.SIGINT)  # as some editors do
        self.assertEqual(self.statuses(running), ["error"])

    def test_stop_with_nothing_running_does_nothing(self) -> None:
        client = self.notebook.client
        client.control_channel.send(client.session.msg("interrupt_request", {}))
        self.assertEqual(client.get_control_msg(timeout=PATIENCE)["content"], {"status": "ok"})
        self.assert_goes_on()

    def test_cell_can_ask_for_input(self) -> None:
        cell = self.notebook.client.execute('%with_inputs\n!read name; echo "hello $name"')
        self.notebook.client.get_stdin_msg(timeout=PATIENCE)
        self.notebook.client.input("Ada")
        self.assertEqual(self.notebook.finish(cell).shown, "hello Ada\n")

    def test_flood_of_output_arrives_whole(self) -> None:
        flood = self.notebook.run("%%\nfor i := range 100000 {\nfmt.Println(i)\n}")
        self.assertEqual(flood.shown.split(), [str(i) for i in range(100000)])
