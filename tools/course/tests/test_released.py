"""What the first release wrote still works. released/README.md says how each file was made."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase, mock
from zipfile import ZipFile

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from .. import ROOT
from ..answers import read
from ..handout import library
from ..settings import Course
from .classroom import Classroom, make

RELEASED = Path(__file__).parent / "released"
CELL = """\
import "github.com/lsalab/lsalab/pkg/lsa"
%%
fmt.Print(lsa.LogTimes(1, 100, 3))
"""


def as_if_written_here(path: Path) -> str:
    return path.read_text().replace("@CHECKOUT@", str(ROOT))


def unpack(archive: Path, folder: Path) -> None:
    with ZipFile(archive) as files:
        files.extractall(folder)


def sources(folder: Path) -> set[Path]:
    return {p.relative_to(folder) for p in folder.glob("pkg/**/*") if p.suffix in (".go", ".s")}


class Released(TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory())).resolve()

    def in_env(self, *command: str, tree: Path = ROOT, cwd: Path = ROOT) -> None:
        """Run a command as a script of that time does."""
        result = subprocess.run(
            [tree / ".tools/in-env", *command], cwd=cwd, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def saved_course(self) -> Classroom:
        room = Classroom(self.folder / "course", "6-new", self.folder / "course/source/6-new")
        unpack(RELEASED / "course.zip", room.root)
        config = room.root / "nbgrader_config.py"
        config.write_text(as_if_written_here(config))
        return room

    def test_nbgrader_reads_the_configuration_of_a_saved_course(self) -> None:
        room = self.saved_course()
        self.in_env("nbgrader", "generate_feedback", room.name, cwd=room.root)
        # nbgrader goes on without a configuration that fails, but its own page has other words.
        self.assertIn("Feedback for ada: 3 of 5 points", room.feedback("ada"))

    def test_script_exports_the_same_grades_through_the_former_paths(self) -> None:
        room = self.saved_course()
        table = room.root / "grades/6-new.csv"
        released = table.read_bytes()
        table.unlink()
        export = ["python", "-m", "course", "--course", str(room.root), "export"]
        self.in_env("env", "PYTHONPATH=.tools", *export)
        self.assertEqual(table.read_bytes(), released)

    def test_late_work_on_a_released_handout_joins_a_saved_course(self) -> None:
        room = self.saved_course()
        unpack(RELEASED / "handout.zip", self.folder)
        notebook = nbformat.read(self.folder / "lsalab-course/assignments/6-new.ipynb", 4)
        room.answer(notebook, "b-max", "SOLUTION")
        room.hand_in("late.ipynb", notebook)
        room.grade()
        self.assertEqual([room.earned("ada"), room.earned("late")], [room.points, room.points])

    def test_row_under_a_platforms_whole_name_moves_with_its_marks(self) -> None:
        room, whole = self.saved_course(), "ada_48213_9917345_6-new"
        room.hand_in(f"{whole}.ipynb", read(room.root / "submitted/ada/6-new/6-new.ipynb"))
        room.mark("ada", "written", 1.5)
        with Course(room.root).gradebook() as gradebook:  # as that release named the row
            gradebook.add_student(whole)
            gradebook.find_submission(room.name, "ada").student_id = whole
            gradebook.db.commit()
        for stage in ("submitted", "autograded"):
            (room.root / stage / "ada").rename(room.root / stage / whole)
        room.grade()
        self.assertEqual(list(room.rows), ["48213"])
        self.assertEqual(room.rows["48213"]["score"], "4.5")

    def test_handout_can_be_unpacked_over_a_released_one(self) -> None:
        room, student = Classroom(self.folder / "course", "1-chains"), self.folder / "lsalab-course"
        room.run("handout")
        unpack(RELEASED / "handout.zip", self.folder)
        (student / "pkg/lsa/renamed.go").write_text("package lsa\n\nfunc Constant() {}\n")
        unpack(room.root / "handout-1-chains.zip", self.folder)
        (student / ".env").symlink_to(sys.prefix)  # in place of a second installation

        result = make("unpacked", folder=student)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(sources(student), sources(ROOT) & {p.relative_to(ROOT) for p in library()})
        self.assertTrue((student / ".superseded/pkg/lsa/renamed.go").is_file())
        self.assertTrue((student / "assignments/6-new.ipynb").is_file())
        self.in_env("go", "build", "./pkg/...", tree=student, cwd=student)

    def test_installed_kernel_runs_a_cell(self) -> None:
        spec = self.folder / "kernels/released/kernel.json"
        spec.parent.mkdir(parents=True)
        spec.write_text(as_if_written_here(RELEASED / "kernel.json"))
        self.enterContext(mock.patch.dict(os.environ, JUPYTER_PATH=str(self.folder)))
        notebook = new_notebook(cells=[new_code_cell(CELL)])
        NotebookClient(notebook, kernel_name="released").execute(cwd=self.folder)
        self.assertEqual([output.text for output in notebook.cells[0].outputs], ["[1 10 100]"])
