"""Grade a folder of submissions, one student at a time."""

import re
import shutil
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.converters import Autograde
from nbgrader.utils import is_solution

from . import CourseError
from .answers import name_of, read, read_answers, rebuild
from .execution import RunTests
from .settings import Course

TYPED_ID = re.compile(r'student\s*=\s*"(.*)"')
PATTERN = re.compile(r"[*?\[\]]|^\s|\s$")  # what nbgrader would not take literally in an id


def gather(folder: Path) -> dict[str, list[Path]]:
    """Map each student to their candidate files: ID.ipynb, or any notebook under ID/."""
    if not folder.is_dir():
        raise CourseError(f"{folder} is not a folder")
    files: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if entry.is_dir():
            files[entry.name] += [
                path
                for path in sorted(entry.rglob("*.ipynb*"))
                if not any(part.startswith(".") for part in path.relative_to(entry).parts)
            ]
        elif ".ipynb" in entry.name:
            files[entry.name.partition(".ipynb")[0]].append(entry)
        else:
            print(f"{entry.name}: ignored, as it is neither a notebook nor a folder")
    if not files:
        raise CourseError(f"{folder} holds no submission: expected ID.ipynb or ID/*.ipynb")
    return files


def assemble(original: NotebookNode, student: str, files: list[Path]) -> NotebookNode:
    """Rebuild the assignment from the file that answers most of it, whatever its name."""
    stubs = {name_of(cell): cell.source for cell in original.cells if is_solution(cell)}
    readable, faults = {}, []
    for path in files:
        try:
            answers = read_answers(path, original)
        except CourseError as error:
            faults.append(str(error))
            continue
        # Every assignment has these two cells.
        if answers.keys() - {"student", "written"}:
            readable[path] = answers
        else:
            faults.append(f"{path.name} has no answer cell of this assignment")
    if not readable:
        notebook = rebuild(original, stubs)
        notebook.metadata.lsalab.update(notes=faults or ["no notebook was found"], execute=False)
        return notebook

    best = max(readable, key=lambda path: len(readable[path].items() - stubs.items()))
    notebook = rebuild(original, readable[best])
    notes = notebook.metadata.lsalab.notes
    if len(readable) > 1:
        notes.append(f"of {len(readable)} notebooks, {best.name} was graded")
    typed = TYPED_ID.search(readable[best].get("student", ""))
    if typed and typed[1].strip().lower() != student.lower():
        notes.append("the id typed in the notebook is not that of the submission, which was used")
    return notebook


def try_kernel(course: Course, original: NotebookNode) -> None:
    """Stop before a fault of this machine is written down as a class of zeros."""
    if course.sandbox and not shutil.which("bwrap"):
        raise CourseError("SANDBOX=1 needs bubblewrap: install it, so that bwrap is on PATH")
    imports = next(cell.source for cell in original.cells if name_of(cell) == "imports")
    cell = new_code_cell(f"{imports}\n%%\nfmt.Print(grade.Frobenius)")
    notebook = new_notebook(cells=[cell], metadata={"kernelspec": original.metadata.kernelspec})
    try:
        RunTests(config=course.config(), timeout=None).preprocess(notebook, {})
    except RuntimeError as error:
        raise CourseError(f"the kernel does not start: {error}") from error
    if [output.output_type for output in notebook.cells[0].outputs] != ["stream"]:
        raise CourseError("the kernel cannot build the assignment's imports: run make setup")


def grade(course: Course, released: Path, files: dict[str, list[Path]]) -> list[str]:
    """Grade every student, and return the ids of those for whom that was impossible."""
    assignment, original = released.stem, read(released)
    try_kernel(course, original)
    failed = []
    for count, (student, candidates) in enumerate(files.items(), 1):
        print(f"[{count}/{len(files)}] {student}: ", end="", flush=True)
        try:
            if PATTERN.search(student):
                raise CourseError("rename it: an id cannot hold * ? [ ] or end in a space")
            notebook = assemble(original, student, candidates)
            path = course.notebook("submitted", assignment, student)
            path.parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, path)
            course.convert(Autograde, assignment, student)
        except Exception as error:  # the rest of the class must still be graded
            failed.append(student)
            print(f"NOT GRADED: {error}")
            continue
        with course.gradebook() as gradebook:
            result = gradebook.find_submission(assignment, student)
            marks = f"{result.code_score:g} of {result.max_code_score:g} automatic points"
        print("; ".join([marks, *notebook.metadata.lsalab.notes]))
    return failed
