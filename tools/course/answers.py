"""Take the answers out of a student's notebook and put them into a clean copy."""

import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from . import CourseError

MAX_BYTES = 50_000_000

# GoNB runs a line that starts with % or ! as a command, and %% opens a cell's main function.
COMMAND = re.compile(r"^(//gonb:)?[%!].*$", re.MULTILINE)
MAIN = re.compile(r"^(//gonb:)?%(%|main\b)", re.MULTILINE)
TAG = re.compile(r"<(?=[A-Za-z/!?])")


def name_of(cell: NotebookNode) -> str:
    """Return the cell's nbgrader id, or its Jupyter id if an editor dropped the metadata."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id"))


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def read_answers(path: Path, original: NotebookNode) -> dict[str, str]:
    """Return the text of the answer cells in the file. Of copies, the last edited one counts."""
    stubs = {name_of(cell): cell.source for cell in original.cells if is_solution(cell)}
    answers: dict[str, str] = {}
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB")
        for cell in nbformat.reads(path.read_text("utf-8-sig"), as_version=4).cells:
            name = name_of(cell)
            if name in stubs and (name not in answers or cell.source != stubs[name]):
                answers[name] = cell.source.encode(errors="replace").decode()
    except CourseError:
        raise
    except Exception as error:  # nbformat raises almost anything on a malformed file
        raise CourseError(f"{path.name} cannot be read as a notebook") from error
    return answers


def rebuild(original: NotebookNode, answers: dict[str, str]) -> NotebookNode:
    """Return the original with these answers: no other edit of the student's survives."""
    notebook = deepcopy(original)
    notes = []
    for cell in filter(is_solution, notebook.cells):
        answer = answers.get(name_of(cell))
        if answer is None:
            notes.append(f"the answer cell {name_of(cell)} is missing")
        elif cell.cell_type == "code":
            cell.source = COMMAND.sub("", MAIN.split(answer)[0])
        else:
            cell.source = TAG.sub("< ", answer)  # no longer HTML, but still mathematics
    notebook.metadata.lsalab = {"notes": notes, "execute": True}
    return notebook
