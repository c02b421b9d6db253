"""A throwaway course, and students who edit its notebooks."""

import csv
import html
import io
import re
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from .. import ROOT
from ..answers import name_of, read
from ..execution import is_test
from ..feedback import secret_lines
from ..records import grades_of
from ..settings import Course
from ..sources import SOURCES

SOLUTION = re.compile(r"// BEGIN SOLUTION\n(.*?)// END SOLUTION", re.DOTALL)
HIDDEN = re.compile(r"// BEGIN HIDDEN TESTS\n.*?// END HIDDEN TESTS", re.DOTALL)


def make(*args: str, folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    """Run make on the environment that the tests themselves run in."""
    command = ["make", "--no-print-directory", "--old-file=setup", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def in_parallel[T](work: Callable[[T], object], items: Iterable[T]) -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, items))


def cell(notebook: NotebookNode, name: str) -> NotebookNode:
    found: NotebookNode = next(c for c in notebook.cells if name_of(c) == name)
    return found


def zipped(files: dict[str, bytes | str | NotebookNode]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, nbformat.writes(file) if isinstance(file, dict) else file)
    return content.getvalue()


def table(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def hidden_lines(source: NotebookNode) -> set[str]:
    text = "\n".join(c.source for c in source.cells)
    return secret_lines(text, HIDDEN.sub("", text))


@dataclass
class Classroom:
    """One assignment of a course in a folder of its own."""

    root: Path
    name: str
    sources: Path = SOURCES
    log: str = ""
    rows: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def from_template(cls, folder: Path) -> "Classroom":
        """Start a course on the template, which has one part and so is quick to grade."""
        room = cls(folder / "my course", "7-new", folder / "my sources")
        room.run("new-assignment")
        return room

    @property
    def source(self) -> NotebookNode:
        return read(self.sources / f"{self.name}.ipynb")

    @property
    def points(self) -> dict[str, float]:
        return {name_of(c): c.metadata.nbgrader.points for c in self.source.cells if is_test(c)}

    @property
    def inbox(self) -> Path:
        (self.root / "handed in").mkdir(parents=True, exist_ok=True)
        return self.root / "handed in"

    def run(self, *args: str) -> None:
        settings = [f"COURSE={self.root}", f"SOURCES={self.sources}", f"ASSIGNMENT={self.name}"]
        result = make(*settings, *args)
        self.log += result.stdout + result.stderr
        assert result.returncode == 0, self.log

    def blank(self) -> NotebookNode:
        """Return the notebook as a student finds it in the handout."""
        path = self.root / f"handout-{self.name}.zip"
        if not path.exists():
            self.run("handout")
        with ZipFile(path) as archive:
            text = archive.read(f"lsalab-course/assignments/{self.name}.ipynb").decode()
        notebook: NotebookNode = nbformat.reads(text, as_version=4)
        return notebook

    def solved(self, *parts: str) -> NotebookNode:
        """Return the handout with the solution of these parts, or of everything."""
        notebook = self.blank()
        for answer in filter(is_solution, self.source.cells):
            if not parts or name_of(answer).removesuffix("-answer") in parts:
                cell(notebook, name_of(answer)).source = answer.source
        return notebook

    def work_of(self, student: str, essay: str = "It grows.") -> NotebookNode:
        notebook = self.solved()
        cell(notebook, "student").source = f'const student = "{student}"'
        cell(notebook, "written").source = essay
        return notebook

    def answer(self, notebook: NotebookNode, part: str, body: str, above: str = "") -> None:
        """Give a part's function this body, in which SOLUTION stands for the right one."""
        source = cell(self.source, f"{part}-answer").source
        filled = SOLUTION.sub(lambda right: body.replace("SOLUTION", right[1]), source)
        cell(notebook, f"{part}-answer").source = f"{above}\n{filled}"

    def hand_in(self, path: str, notebook: NotebookNode) -> None:
        (self.inbox / path).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, self.inbox / path)

    def grade(self, *settings: str) -> None:
        self.run("grade", f"SUBMISSIONS={self.inbox}", *settings)
        self.export()

    def mark(self, student: str, part: str, score: float, comment: str | None = None) -> None:
        """Give a mark as the marking page does."""
        with Course(self.root).gradebook() as gradebook:
            grades = grades_of(gradebook.find_submission(self.name, student))
            (grade,) = (grade for grade in grades if grade.name == part)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(part, self.name, self.name, student).manual_comment = comment
            gradebook.db.commit()

    def export(self, *settings: str) -> None:
        self.run("grades", *settings)
        with (self.root / "grades" / f"{self.name}.csv").open(encoding="utf-8-sig") as file:
            self.rows = {row["student_id"]: row for row in csv.DictReader(file)}

    def earned(self, student: str) -> dict[str, float]:
        """Return the exported automatic marks that are not zero."""
        marks = {part: float(self.rows[student][part]) for part in self.points}
        return {part: mark for part, mark in marks.items() if mark}

    def page(self, student: str) -> str:
        return (self.root / "feedback" / student / self.name / f"{self.name}.html").read_text()

    def feedback(self, student: str) -> str:
        """Return the text of a student's feedback."""
        return html.unescape(re.sub(r"<[^>]*>", "", self.page(student)))
