"""Find the mistakes in an instructor's notebook, and name the cell and the cause of each."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches

from nbformat import NotebookNode
from nbgrader.api import Notebook
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from .answers import name_of
from .execution import is_test

# What nbgrader cuts from the handout, with the type of cell that may hold it, as its side panel
# names the type.
REGIONS = {
    "SOLUTION": (is_solution, "Autograded answer"),
    "HIDDEN TESTS": (is_grade, "Autograder tests"),
    "MARK SCHEME": (is_task, "Manually graded task"),
}
MARKER = re.compile(f"(BEGIN|END) ({'|'.join(REGIONS)})")
MARKER_LETTERS = [end + region.replace(" ", "") for end in ("BEGIN", "END") for region in REGIONS]
MARKER_START = re.compile("(BEGIN|START|END)(SOLUTION|HIDDEN|MARKSCHEME)")
LIKENESS = 0.85  # takes "BEGNI SOLUTION" for a marker, but not "The solution"
CELL_ID = re.compile(r"[\w-]{1,64}", re.ASCII)  # what both Jupyter and nbgrader accept


def has_type(cell: NotebookNode) -> bool:
    return any(test(cell) for test in (is_grade, is_solution, is_locked, is_task))


def in_cells(notebook: NotebookNode, find: Callable[[NotebookNode], Iterator[str]]) -> list[str]:
    return [
        f"cell {number} ({name_of(cell)}): {cause}"
        for number, cell in enumerate(notebook.cells, 1)
        for cause in find(cell)
    ]


def errors(notebook: NotebookNode) -> list[str]:
    """Return the mistakes with which the notebook can be neither handed out nor graded."""
    names = [name_of(cell) for cell in notebook.cells]

    def duplicate(cell: NotebookNode) -> Iterator[str]:
        first = names.index(name_of(cell))
        if notebook.cells[first] is not cell:
            yield f"cell {first + 1} has the same id: give each cell its own"

    found = [
        x for find in (type_errors, duplicate, region_errors) for x in in_cells(notebook, find)
    ]
    if "imports" not in names:
        found.append("the template's cell named imports is missing")
    if notebook.metadata.get("kernelspec", {}).get("language") != "go":
        found.append("its kernel is not Go: choose Go (lsalab), and save it")
    return found


def leaks(notebook: NotebookNode) -> list[str]:
    """Return the mistakes with which the handout would show too much, or too little."""
    return in_cells(notebook, cell_leaks)


def type_errors(cell: NotebookNode) -> Iterator[str]:
    if not has_type(cell):
        return
    settings = cell.metadata.nbgrader
    if not CELL_ID.fullmatch(name := str(settings.get("grade_id", ""))):
        yield f"the id {name!r} must be 1 to 64 letters, digits, - or _, with no space"
    points = settings.get("points")
    if (is_grade(cell) or is_task(cell)) and not (isinstance(points, int | float) and points >= 0):
        yield f"its points must be a number from 0 up, not {points!r}"
    if cell.cell_type == "markdown" and not is_task(cell) and is_grade(cell) != is_solution(cell):
        yield "a Markdown cell cannot be autograded: make it a Manually graded answer"
    if is_task(cell) and cell.cell_type != "markdown":
        yield "a Manually graded task must be a Markdown cell"
    if is_test(cell) and not re.search(r"^%%$.*grade\.Run\(", cell.source, re.M | re.S):
        yield "a test needs a line %% and then grade.Run"


def region_errors(cell: NotebookNode) -> Iterator[str]:
    for region, (may_hold, cell_type) in REGIONS.items():
        if f"BEGIN {region}" in cell.source and not may_hold(cell):
            fault = "another type" if has_type(cell) else "no type"
            yield f"it holds BEGIN {region} but has {fault}: make it {cell_type} in the side panel"
        begun = None
        for number, line in enumerate(cell.source.split("\n"), 1):
            if f"BEGIN {region}" in line:
                if begun:
                    break
                begun = number
            elif f"END {region}" in line:
                begun = None
        if begun:
            yield f"BEGIN {region} on line {begun} has no END {region}"


def resembles_marker(line: str) -> bool:
    letters = re.sub("[^A-Z]", "", line.upper())
    return bool(
        MARKER_START.match(letters) or get_close_matches(letters, MARKER_LETTERS, 1, LIKENESS)
    )


def cell_leaks(cell: NotebookNode) -> Iterator[str]:
    is_code = cell.cell_type == "code"
    begun = set()
    for number, line in enumerate(cell.source.split("\n"), 1):
        place = f"line {number}, {line.strip()!r},"
        if not (marker := MARKER.search(line)):
            is_comment = line.lstrip().startswith(("/", "#"))
            if (is_comment or not is_code) and resembles_marker(line):
                yield f"{place} is not a marker: write BEGIN or END, then {' or '.join(REGIONS)}"
            continue
        if is_code and line[: marker.start()].strip("/*#= \t"):
            yield f"{place} would be cut whole: put the marker on a line of its own"
        if marker[1] == "BEGIN":
            begun.add(marker[2])
        elif marker[2] in begun:
            begun.remove(marker[2])
        else:
            yield f"{place} has no BEGIN {marker[2]} above it"
    name = name_of(cell)
    if is_code and is_solution(cell) and name != "student" and "BEGIN SOLUTION" not in cell.source:
        yield "without BEGIN SOLUTION, students would not get the function's signature"
    if (name == "written" or name.endswith("-answer")) and not is_solution(cell):
        yield "its type is not that of an answer, so students would get its text"


def changes(notebook: NotebookNode, graded: Notebook) -> list[str]:
    """Return the changes since grading that nbgrader's gradebook has no place for."""
    before = {cell.name for cell in graded.source_cells}
    now = {name_of(cell) for cell in notebook.cells if has_type(cell)}
    retyped = set()
    for has, cells in [
        (is_grade, graded.grade_cells),
        (is_solution, graded.solution_cells),
        (is_task, graded.task_cells),
    ]:
        retyped |= {name_of(c) for c in notebook.cells if has(c)} ^ {c.name for c in cells}
    return [
        f"the cell {name} was {change} after grading began: undo that, or use another COURSE"
        for change, names in [
            ("added", now - before),
            ("removed", before - now),
            ("given another type", retyped & now & before),
        ]
        for name in sorted(names)
    ]
