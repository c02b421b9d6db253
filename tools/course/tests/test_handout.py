"""The handout gives nothing away, and works wherever it is unpacked."""

import json
import os
import re
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase, mock
from zipfile import ZipFile

import nbformat

from ..answers import read
from ..feedback import secret_lines
from ..sources import SOURCES, every
from .classroom import HIDDEN, SOLUTION, Classroom, cell, make


class Handout(TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.course = Path(cls.enterClassContext(TemporaryDirectory()))
        result = make("handout", f"COURSE={cls.course}", "ASSIGNMENT=")
        assert result.returncode == 0, result.stderr
        with ZipFile(cls.course / "handout.zip") as archive:
            archive.extractall(cls.course / "my downloads")
        cls.folder = (cls.course / "my downloads/lsalab-course").resolve()
        cls.files = {
            path.relative_to(cls.folder).as_posix(): path.read_text(errors="replace")
            for path in cls.folder.rglob("*")
            if path.is_file()
        }

    def test_holds_no_history_tests_or_other_notebooks(self) -> None:
        self.assertEqual([f for f in self.files if re.search(r"\.git|_test\.go|\.db$", f)], [])
        self.assertEqual(
            {name for name in self.files if name.endswith(".ipynb")},
            {
                f"{to}/{path.name}"
                for to in ("assignments", ".originals")
                for path in every(SOURCES)
            },
        )

    def test_holds_no_solution_or_hidden_test(self) -> None:
        everything = "\n".join(self.files.values())
        self.assertNotRegex(everything, "BEGIN (SOLUTION|HIDDEN)")
        for path in every(SOURCES):
            source = read(path)
            text = "\n".join(c.source for c in source.cells)
            written = cell(source, "written").source
            public = SOLUTION.sub("", HIDDEN.sub("", text)).replace(written, "")
            secrets = secret_lines(text, public)
            self.assertTrue(secrets)
            for folder in ("assignments", ".originals"):
                given = read(self.folder / folder / path.name)
                shown = "\n".join(c.source + str(c.get("outputs")) for c in given.cells)
                self.assertEqual([line for line in secrets if line in shown], [])
            # The library has its own versions of the exercises, but none of these.
            seeds = [line for line in secrets if line.startswith("rng := ")]
            topics = [line.split('"')[1] for line in seeds]
            self.assertEqual([x for x in [*topics, written[:60]] if x in everything], [])

    def test_student_checks_their_work(self) -> None:
        # In place of a second installation: these tools, with a kernel bound to the handout.
        (self.folder / ".env").symlink_to(sys.prefix)
        (self.folder / "tools/in-env").chmod(0o755)
        kernel = self.course / "jupyter/kernels/lsalab"
        kernel.mkdir(parents=True)
        spec = runpy.run_path(str(self.folder / "tools/setup/kernelspec.py"))["SPEC"]
        (kernel / "kernel.json").write_text(json.dumps(spec))
        self.enterContext(mock.patch.dict(os.environ, JUPYTER_PATH=str(self.course / "jupyter")))

        notebook = Classroom(self.course, "1-chains").solved("stationary", "norm")
        norm = cell(notebook, "norm-answer")
        norm.source = SOLUTION.sub("return mat.Norm(dense(a), 2)", norm.source)
        nbformat.write(notebook, self.folder / "assignments/1-chains.ipynb")
        result = make("check", "ASSIGNMENT=1-chains", folder=self.folder)
        self.assertNotEqual(result.returncode, 0)
        for phrase in [
            "✓ Stationary: every check passed (2)",
            "This comes from the Frobenius norm",
            "✗ Lyapunov: not answered yet",
            "✗ your student id is not filled in",
            "Not ready yet",
        ]:
            self.assertIn(phrase, result.stdout, result.stderr)
