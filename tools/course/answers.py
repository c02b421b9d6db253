"""Take the answers out of a student's notebook and put them into a clean copy."""

import re
from collections import Counter, defaultdict
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_locked, is_solution

from . import CourseError

Answers = dict[str, str]  # the text of each answer cell, by its name

# GoNB runs a line that starts with % or ! as a command, and %% opens a cell's main function.
COMMAND = re.compile(r"^(//gonb:)?[%!].*$", re.MULTILINE)
MAIN = re.compile(r"^(//gonb:)?%(%|main\b)", re.MULTILINE)

# A line such as: const student = "ada" // a comment
STUDENT = re.compile(
    r"""^[ \t]* (?:(?:const|var)[ \t(]+)? student (?:[ \t]+string)? [ \t]*=[ \t]*
        ["`] ([^"`\\\x00-\x1f]{0,200}) ["`] [ \t\r;)]* (?:/[/*].*)? $""",
    re.MULTILINE | re.VERBOSE,
)
ATTACHMENT = re.compile(r"""attachment:((?:[^\s()"<>]|\([^\s()]{0,20}\)){1,300})(?<!')""")
MAX_USES = 3  # of one pasted picture, since each use makes a copy of it


def name_of(cell: NotebookNode) -> str:
    """Return the cell's nbgrader id, or its Jupyter id if an editor dropped the metadata."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id"))


def is_essay(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "markdown" and is_solution(cell))


def read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error
    return notebook


def answers_in(notebook: NotebookNode) -> Answers:
    """Return the answers of a clean copy. Those of the original are its stubs."""
    return {name_of(cell): cell.source for cell in notebook.cells if is_solution(cell)}


def typed_id(source: str) -> str | None:
    """Return the id that this code gives to `student`, in the form in which grade.Rand uses it."""
    match = STUDENT.search(source)
    return match[1].strip().lower() if match else None


def read_answers(name: str, content: bytes, original: NotebookNode) -> Answers:
    """Return the answers in a student's file."""
    try:
        cells = nbformat.reads(content.decode("utf-8-sig"), as_version=4).cells
        answers = answer_cells(cells, original) | essays(cells, original)
        return {part: text.encode(errors="replace").decode() for part, text in answers.items()}
    except Exception as error:  # nbformat raises almost anything on a malformed file
        raise CourseError(f"{name} cannot be read as a notebook") from error


def answer_cells(cells: list[NotebookNode], original: NotebookNode) -> Answers:
    """Return the text of the answer cells. Of copies, the last edited one counts."""
    stubs = answers_in(original)
    answers: Answers = {}
    for cell in cells:
        name = name_of(cell)
        if name in stubs and (name not in answers or cell.source != stubs[name]):
            answers[name] = cell.source
    stub = stubs.get("student")
    if stub and answers.get("student", stub) == stub:  # the id may be typed in another cell
        for cell in cells:
            typed = typed_id(cell.source)
            if cell.cell_type == "code" and typed not in (None, typed_id(stub)):
                answers["student"] = f'const student = "{typed}"'
    return answers


def essays(cells: list[NotebookNode], original: NotebookNode) -> Answers:
    """Return each written answer: all that was added from its question to the next given cell."""
    given = {name_of(cell): cell.source for cell in original.cells}
    essay_at = {}
    for question, cell in pairwise(original.cells):
        if is_essay(cell):
            essay_at[name_of(question)] = essay_at[name_of(cell)] = name_of(cell)

    parts: dict[str | None, list[str]] = defaultdict(list)  # under None, the text of no essay
    essay = None
    for cell in cells:
        name, text = name_of(cell), cell.source
        if name in given:
            essay = essay_at.get(name)
            if not essay or (name != essay and not text.startswith(given[name])):
                continue
            text = text.removeprefix(given[name])
        elif is_locked(cell) or text in given.values():
            continue
        if not text.strip():
            continue
        if cell.cell_type != "code" or name == essay:
            parts[essay].append(with_pictures(text, cell))
        elif essay:
            parts[essay].append(f"````go\n{text}\n````")

    # An essay that is nowhere near its question is for the marker to find, and no automatic 0.
    found = {name: parts[name] or parts[None] for name in essay_at.values()}
    return {name: "\n\n".join(dict.fromkeys(texts)) for name, texts in found.items() if texts}


def with_pictures(text: str, cell: NotebookNode) -> str:
    """Put the cell's pasted pictures into the text itself, as data URLs."""
    pictures = {unquote(name): kinds for name, kinds in cell.get("attachments", {}).items()}
    uses: Counter[str] = Counter()

    def data_url(match: re.Match[str]) -> str:
        name = unquote(match[1])
        uses[name] += 1
        if not pictures.get(name) or uses[name] > MAX_USES:
            return match[0]
        kind, data = next(iter(pictures[name].items()))
        return f"data:{kind};base64,{''.join(data.split())}"

    return ATTACHMENT.sub(data_url, text)


def rebuild(original: NotebookNode, answers: Answers) -> NotebookNode:
    """Return the original with these answers: no other edit of the student's survives."""
    notebook = deepcopy(original)
    for cell in filter(is_solution, notebook.cells):
        answer = answers.get(name_of(cell), cell.source)
        cell.source = answer if is_essay(cell) else COMMAND.sub("", MAIN.split(answer)[0])
    return notebook


def missing_cells(original: NotebookNode, answers: Answers) -> list[str]:
    return [
        f"the answer cell {name} is missing" for name in answers_in(original) if name not in answers
    ]
