"""What a course keeps of a submission beside its marks, and of those that it replaced."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Grade, SubmittedAssignment

from . import CourseError
from .answers import read
from .platforms import Sender, fold, recognise

VERSION = 2  # version 1 is not numbered, and has only `notes` and `execute`

Marks = list[float | None]  # a marker's score and extra credit


def manual_marks(grade: Grade) -> Marks:
    return [grade.manual_score, grade.extra_credit]


@dataclass
class Record:
    """The `lsalab` metadata of the notebook in submitted/."""

    sender: Sender
    problem: str  # the id that seeds the student's own problem
    notes: list[str] = field(default_factory=list)
    execute: bool = True  # false if nothing could be graded
    recheck: dict[str, Marks] = field(default_factory=dict)  # marks given to another answer

    @classmethod
    def of(cls, notebook: NotebookNode, student: str) -> "Record":
        stored = dict(notebook.metadata.get("lsalab", {}))
        if stored.pop("version", 1) > VERSION:
            raise CourseError(f"a newer lsalab graded {student}: update this one")
        sender = Sender(**stored.pop("sender")) if "sender" in stored else recognise(student)
        return cls(sender or Sender(student), stored.pop("problem", fold(student)), **stored)

    def save(self, notebook: NotebookNode, path: Path) -> None:
        notebook.metadata.lsalab = {"version": VERSION, **asdict(self)}
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        nbformat.write(notebook, partial)
        partial.replace(path)

    def stale(self, grades: list[Grade]) -> set[str]:
        """Return the parts whose mark was given to another answer, and not looked at since."""
        return {
            grade.name
            for grade in grades
            if grade.needs_manual_grade and self.recheck.get(grade.name) == manual_marks(grade)
        }


def unmarked(grades: list[Grade]) -> set[str]:
    return {g.name for g in grades if g.auto_score is None and g.manual_score is None}


def grades_of(submission: SubmittedAssignment) -> list[Grade]:
    return [grade for notebook in submission.notebooks for grade in notebook.grades]


def submitted(root: Path, assignment: str, student: str) -> tuple[NotebookNode, Record]:
    notebook = read(root / "submitted" / student / assignment / f"{assignment}.ipynb")
    return notebook, Record.of(notebook, student)


def keep_earlier(root: Path, submission: SubmittedAssignment) -> Path:
    """Copy a submission and its marks to a new folder, which can be graded as SUBMISSIONS."""
    assignment, student = submission.assignment.name, submission.student.id
    history: Path = root / "earlier" / assignment / student
    numbers = [int(path.name) for path in history.glob("*") if path.name.isdigit()]
    folder = history / str(max(numbers, default=0) + 1)
    folder.mkdir(parents=True)
    comments = [comment for notebook in submission.notebooks for comment in notebook.comments]
    marks = {
        "version": 1,
        "score": submission.score,
        "marks": {grade.name: grade.score for grade in grades_of(submission)},
        "comments": {c.name: c.manual_comment for c in comments if c.manual_comment},
    }
    (folder / "marks.json").write_text(json.dumps(marks, indent=2) + "\n")
    for notebook in (root / "submitted" / student / assignment).glob("*.ipynb"):
        shutil.copyfile(notebook, folder / f"{student}.ipynb")
    return folder
