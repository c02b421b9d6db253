"""The instructor's notebooks: find them, start a new one, release one to the gradebook."""

import re
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment

from . import ROOT, CourseError, authoring
from .answers import name_of, read
from .settings import Course

SOURCES = ROOT / "notebooks/assignments"
TEMPLATE = SOURCES / "template.ipynb"
NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


def every(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.glob("*.ipynb")) if path.name != TEMPLATE.name]
    if not paths:
        raise CourseError(f"there is no assignment in {folder}")
    return paths


def find(folder: Path, name: str) -> Path:
    path = folder / f"{name}.ipynb"
    if not NAME.fullmatch(name) or not path.is_file():
        names = ", ".join(path.stem for path in every(folder))
        raise CourseError(f"set ASSIGNMENT to one of {names}")
    return path


def create(folder: Path, name: str) -> Path:
    path = folder / f"{name}.ipynb"
    if not NAME.fullmatch(name):
        raise CourseError("set ASSIGNMENT to a name of letters, digits and dashes, such as 7-sarsa")
    if path.exists():
        raise CourseError(f"{path} exists already")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(TEMPLATE, path)
    return path


def refuse(source: Path, faults: list[str]) -> None:
    if faults:
        raise CourseError("\n  ".join([f"{source} must be put right first:", *faults]))


def load(source: Path, *, handed_out: bool = False) -> NotebookNode:
    """Read a source that has no mistake. Once it is handed out, a leak is only a warning."""
    notebook: NotebookNode = nbformat.v4.upgrade(read(source))  # so that every cell has an id
    leaks = authoring.leaks(notebook)
    refuse(source, authoring.errors(notebook) + ([] if handed_out else leaks))
    for leak in leaks:
        print(f"Warning: {source.name}, {leak}")
    for cell in notebook.cells:
        # A student's editor may drop nbgrader's metadata, but keeps Jupyter's id.
        cell.id = name_of(cell)
    return notebook


def release(course: Course, source: Path, *, handed_out: bool = False) -> Path:
    """Record the tests and points in the gradebook, and return the students' version."""
    notebook = load(source, handed_out=handed_out)
    copy = course.notebook("source", source.stem)
    copy.parent.mkdir(parents=True, exist_ok=True)
    with course.gradebook() as gradebook:
        for assignment in gradebook.assignments:
            if assignment.name == source.stem and assignment.submissions:
                refuse(source, authoring.changes(notebook, assignment.notebooks[0]))
    nbformat.write(notebook, copy)
    course.convert(GenerateAssignment, source.stem)
    return course.notebook("release", source.stem)
