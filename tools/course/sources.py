"""The instructor's notebooks: find them, start a new one, release one to the gradebook."""

import re
import shutil
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment

from . import ROOT, CourseError
from .answers import name_of, read
from .execution import is_test
from .settings import Course

SOURCES = ROOT / "notebooks/assignments"
TEMPLATE = SOURCES / "template.ipynb"
NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


def every(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.glob("*.ipynb")) if path != TEMPLATE]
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
        raise CourseError("set ASSIGNMENT to a name of letters, digits and dashes, such as 6-gtd")
    if path.exists():
        raise CourseError(f"{path} exists already")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(TEMPLATE, path)
    return path


def release(course: Course, source: Path) -> Path:
    """Record the tests and points in the gradebook, and return the students' version."""
    notebook = read(source)
    if "imports" not in map(name_of, notebook.cells):
        raise CourseError(f"{source.name} lacks the template's cell named imports")
    for cell in notebook.cells:
        if is_test(cell) and not re.search(r"^%%$.*grade\.Run\(", cell.source, re.M | re.S):
            raise CourseError(f"{source.name}: the test {name_of(cell)} needs %% and grade.Run")
        # A student's editor may drop nbgrader's metadata, but keeps Jupyter's id.
        cell.id = name_of(cell)
    copy = course.notebook("source", source.stem)
    copy.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, copy)
    course.convert(GenerateAssignment, source.stem)
    return course.notebook("release", source.stem)
