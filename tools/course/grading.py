"""Grade the class one student at a time, and flag the manual marks that this outdates."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.converters import Autograde
from nbgrader.utils import is_grade, is_solution, is_task

from . import CourseError, students
from .answers import answers_in, name_of
from .execution import RunTests
from .records import grades_of, keep_earlier, manual_marks, submitted, unmarked
from .sandbox import require_bubblewrap
from .settings import Course
from .submissions import Submission, assemble
from .uploads import Upload

PATTERN = re.compile(r"[*?\[\]]|^\s|\s$")  # what nbgrader would not take literally in an id


def try_kernel(course: Course, original: NotebookNode) -> None:
    """Stop before a fault of this machine is written down as a class of zeros."""
    if course.sandbox:
        require_bubblewrap()
    imports = next(cell.source for cell in original.cells if name_of(cell) == "imports")
    cell = new_code_cell(f"{imports}\n%%\nfmt.Print(grade.Frobenius)")
    notebook = new_notebook(cells=[cell], metadata={"kernelspec": original.metadata.kernelspec})
    try:
        RunTests(config=course.config(), timeout=None).preprocess(notebook, {})
    except RuntimeError as error:
        raise CourseError(f"the kernel does not start: {error}") from error
    for output in notebook.cells[0].outputs:
        if output.output_type == "error":
            raise CourseError(f"the assignment's imports do not build. {output.evalue}")


def basis(submission: Submission) -> dict[str, list[str]]:
    """Return what each part's mark rests on: the problem, and the answers since the last part."""
    notebook, record = submission
    parts, answers = {}, []
    for cell in notebook.cells:
        if is_solution(cell) and name_of(cell) != "student":
            answers.append("".join(cell.source.split()))
        if is_grade(cell) or is_task(cell):
            parts[name_of(cell)], answers = [record.problem, *answers], []
    return parts


def autograde(course: Course, assignment: str, student: str, new: Submission) -> None:
    notebook, record = new
    record.save(notebook, course.notebook("submitted", assignment, student))
    course.convert(Autograde, assignment, student)


def grade_again(
    course: Course, assignment: str, student: str, old: Submission, new: Submission
) -> None:
    """Grade over an earlier submission, whose manual marks and comments nbgrader keeps."""
    (notebook, record), path = new, course.notebook("submitted", assignment, student)
    before, after = basis(old), basis(new)
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission(assignment, student)
        replaced = old[1].execute and answers_in(old[0]) != answers_in(notebook)
        earlier = keep_earlier(course.root, submission) if replaced else None
        grades, earlier_score = grades_of(submission), submission.code_score
        automatic = {grade.name: grade.auto_score for grade in grades}
        marked = {g.name: manual_marks(g) for g in grades if manual_marks(g) != [None, None]}
        stale = old[1].stale(grades) | {p for p in marked if before.get(p) != after.get(p)}
        # Flag them now, in case the run is cut short.
        record.recheck = {part: marked[part] for part in stale}
        for grade in grades:
            grade.needs_manual_grade |= grade.name in stale
        gradebook.db.commit()

    autograde(course, assignment, student, new)

    with course.gradebook() as gradebook:
        submission = gradebook.find_submission(assignment, student)
        grades = grades_of(submission)
        for grade in grades:
            too_high = (grade.manual_score or 0) > grade.max_score
            if grade.name in marked and (grade.auto_score != automatic[grade.name] or too_high):
                record.recheck[grade.name] = marked[grade.name]
            # nbgrader has flagged every manual mark, changed or not.
            grade.needs_manual_grade = grade.name in record.recheck.keys() | unmarked(grades)
        if earlier and submission.code_score < earlier_score:
            record.notes.append(f"an earlier submission had {earlier_score:g} automatic points")
        record.save(notebook, path)
        gradebook.db.commit()


def grade_student(
    course: Course, assignment: str, original: NotebookNode, uploads: list[Upload]
) -> str:
    """Grade one student, and return the line that reports it."""
    if PATTERN.search(uploads[0].sender.id):
        raise CourseError("rename it: an id cannot hold * ? [ ] or end in a space")
    student, is_graded = students.enrol(course, assignment, uploads[0].sender)
    if is_graded:
        old = submitted(course.root, assignment, student)
        grade_again(course, assignment, student, old, assemble(original, uploads, old))
    else:
        autograde(course, assignment, student, assemble(original, uploads, None))
    _, record = submitted(course.root, assignment, student)
    with course.gradebook() as gradebook:
        result = gradebook.find_submission(assignment, student)
        marks = f"{result.code_score:g} of {result.max_code_score:g} automatic points"
    return "; ".join([marks, *record.notes])


def grade(
    course: Course, assignment: str, original: NotebookNode, everyone: list[list[Upload]]
) -> list[str]:
    """Grade every student, and return the ids of those for whom that was impossible."""
    try_kernel(course, original)
    failed = []
    for count, uploads in enumerate(everyone, 1):
        sender = uploads[0].sender
        label = f"{sender.id} ({sender.name})" if sender.name else sender.id
        print(f"[{count}/{len(everyone)}] {label}: ", end="", flush=True)
        try:
            print(grade_student(course, assignment, original, uploads))
        except Exception as error:  # the rest of the class must still be graded
            failed.append(sender.id)
            print(f"NOT GRADED: {error}")
    return failed
