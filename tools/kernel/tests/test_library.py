"""Cells, completion and help follow the library as it is edited."""

import json
import runpy
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from testing.server import ROOT

from .notebook import MODULE, notebook, wait_for

GREETING = """package greeting

// {name} is what the tests look for.
func {name}() string {{ return "{text}" }}
"""
IMPORT = f'import "{MODULE}/pkg/greeting"\n%%\n'


def small_checkout(root: Path) -> Path:
    """Make a checkout with no library but with .env, and return its folder of kernels."""
    shutil.copytree(ROOT / "tools/kernel", root / "tools/kernel")
    shutil.copytree(ROOT / "tools/setup", root / "tools/setup")
    for name in ("go.mod", "go.sum"):
        shutil.copy(ROOT / name, root)
    (root / ".env").symlink_to(sys.prefix)
    spec = runpy.run_path(str(root / "tools/setup/kernelspec.py"))["SPEC"]
    (root / "kernels/lsalab").mkdir(parents=True)
    (root / "kernels/lsalab/kernel.json").write_text(json.dumps(spec))
    return root / "kernels"


class Library(TestCase):
    def test_completion_and_help_know_the_library(self) -> None:
        cells = self.enterContext(notebook(ROOT / "notebooks"))
        cells.run(f'import "{MODULE}/pkg/lsa"\nvar plan lsa.Plan')
        # GoNB waits only 8 seconds for gopls, whose first answer may need more.
        wait_for(lambda: "LogTimes" in cells.complete("%%\nlsa.LogT"))
        self.assertLessEqual({"At", "Step"}, set(cells.complete("%%\nplan.")))
        self.assertIn("LogTimes", cells.complete("%%\nlsa."))
        self.assertIn("LogTimes", cells.complete("var times = lsa.LogT"))
        self.assertIn("LogTimes", cells.complete('%%\nfmt.Println("‖θ‖ at ε", lsa.LogT'))
        self.assertIn("Println", cells.complete("%%\nfmt.Print"))
        explanation = cells.inspect("%%\nlsa.LogTimes(1, 9, 3)", "LogTimes")
        self.assertIn("LogTimes returns", explanation)
        self.assertNotIn("pkg.go.dev", explanation)

    def test_cells_run_without_gopls_if_completion_is_off(self) -> None:
        cells = self.enterContext(notebook(ROOT / "notebooks", LSALAB_COMPLETION="off"))
        self.assertEqual(cells.run('%%\nfmt.Print("ran")').shown, "ran")
        self.assertNotIn("gopls", [process.name() for process in cells.processes()])

    def test_edits_take_effect(self) -> None:
        folder = Path(self.enterContext(TemporaryDirectory()))
        root = folder / "Zoë's copy, edited"
        cells = self.enterContext(notebook(folder, small_checkout(root)))

        def write(file: str, name: str, text: str) -> None:
            (root / "pkg/greeting").mkdir(parents=True, exist_ok=True)
            (root / "pkg/greeting" / file).write_text(GREETING.format(name=name, text=text))

        self.assertIn("pkg/greeting", cells.run(IMPORT + "greeting.Hello()").reply["evalue"])
        for text in ("a new package", "an edit"):
            write("hello.go", "Hello", text)
            self.assertEqual(cells.run(IMPORT + "fmt.Print(greeting.Hello())").shown, text)
        self.assertEqual(cells.complete(IMPORT + "greeting.Hel"), ["Hello"])

        write("bye.go", "Goodbye", "a new file")
        cells.run("%reset")
        self.assertEqual(cells.run(IMPORT + "fmt.Print(greeting.Goodbye())").shown, "a new file")
        wait_for(lambda: cells.complete(IMPORT + "greeting.Good") == ["Goodbye"])
        write("bye.go", "Farewell", "an edit")
        wait_for(lambda: cells.complete(IMPORT + "greeting.Fare") == ["Farewell"])
