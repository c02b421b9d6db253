"""What package lab promises of a notebook, which only a kernel can show."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from .notebook import MODULE, Notebook, notebook

DECLARATIONS = f"""import "{MODULE}/pkg/lab"

var example = lab.Load("appendix-e")
var typo = lab.Load("tabel.csv")
var curves = typo.Step(0.1).Until(100).Compare()
"""
SWEEP = '%%\nlab.Show(example.Sweep(lab.Grid{Steps: []float64{0.1}, At: []int64{10}, Dir: "kept"}))'


class Lab(TestCase):
    notebook: Notebook
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(TemporaryDirectory())).resolve()
        cls.notebook = cls.enterClassContext(notebook(cls.folder, LSALAB_COMPLETION="off"))
        cls.notebook.run(DECLARATIONS)

    def test_mistake_fails_only_the_cell_that_uses_it(self) -> None:
        failed = self.notebook.run("%%\nlab.Show(curves)")
        self.assertEqual(failed.status, "error")
        self.assertIn(f"looked in {self.folder}", failed.shown)
        self.assertNotIn("goroutine", failed.shown)
        self.assertIn("0.4", self.notebook.run("%%\nlab.Show(example.MaxStableStep())").shown)

    def test_failure_in_a_declaration_says_how_to_get_rid_of_it(self) -> None:
        self.addCleanup(self.notebook.run, "%rm eager")
        self.assertIn("%rm NAME", self.notebook.run("var eager = typo.MaxStep().Value()").shown)

    def test_long_work_shows_progress_and_stops(self) -> None:
        endless = "%%\nlab.Show(example.Step(0.01).At(1e11).Runs(100).Simulate())"
        cell = self.notebook.start(endless, until="<progress")
        self.notebook.manager.interrupt_kernel()
        stopped = self.notebook.finish(cell)
        self.assertEqual((stopped.status, stopped.shown.count("Interrupted")), ("error", 1))

    def test_sweep_says_that_it_reused_its_folder(self) -> None:
        first, second = self.notebook.run(SWEEP), self.notebook.run(SWEEP)
        self.assertNotIn("kept", first.shown)
        self.assertIn("kept", second.shown)
