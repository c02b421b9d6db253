"""The rows of the gradebook: find a student's, or remove one."""

import shutil
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook

from . import CourseError
from .platforms import Sender, fold, recognise
from .records import keep_earlier, submitted
from .settings import Course

STAGES = ("submitted", "autograded", "feedback")


def graded(gradebook: Gradebook, assignment: str) -> list[str]:
    return sorted(s.student_id for s in gradebook.assignment_submissions(assignment))


def spelling(wanted: str, known: list[str]) -> str | None:
    """Return the known id that is the wanted one, if need be in another letter case."""
    alike = (name for name in known if fold(name) == fold(wanted))
    return wanted if wanted in known else next(alike, None)


def enrol(course: Course, assignment: str, sender: Sender) -> tuple[str, bool]:
    """Return the sender's id as the course spells it, and whether they have a submission."""
    with course.gradebook() as gradebook:
        rows = graded(gradebook, assignment)
        if student := spelling(sender.id, rows):
            return student, True
        student = spelling(sender.id, [s.id for s in gradebook.students]) or sender.id
        # The first release took a platform's whole name for the id. The latest such row moves.
        whole_names = {s.serial: row for row in rows if (s := recognise(row)) and s.id == sender.id}
        if whole_names:
            rename(course, gradebook, assignment, whole_names[max(whole_names)], student)
        return student, bool(whole_names)


def rename(course: Course, gradebook: Gradebook, assignment: str, old: str, new: str) -> None:
    notebook, record = submitted(course.root, assignment, old)
    record.save(notebook, course.notebook("submitted", assignment, new))
    gradebook.update_or_create_student(new)
    gradebook.find_submission(assignment, old).student_id = new
    gradebook.db.commit()
    tidy(course, gradebook, assignment, old)


def tidy(course: Course, gradebook: Gradebook, assignment: str, student: str) -> None:
    """Delete what is left of a submission that the gradebook no longer has."""
    for stage in STAGES:
        folder = course.notebook(stage, assignment, student).parent
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # it holds other assignments
            folder.parent.rmdir()
    if not gradebook.student_submissions(student):
        gradebook.remove_student(student)


def remove(course: Course, assignment: str, wanted: str) -> Path:
    """Take a row out of an assignment, and return the folder that keeps its work and marks."""
    with course.gradebook() as gradebook:
        rows = graded(gradebook, assignment)
        # The table of marks shows some ids with an apostrophe in front.
        student = spelling(wanted, rows) or spelling(wanted.removeprefix("'"), rows)
        if not student:
            raise CourseError(f"{assignment} has no row {wanted!r}: set STUDENT to a student_id")
        kept = keep_earlier(course.root, gradebook.find_submission(assignment, student))
        gradebook.remove_submission(assignment, student)
        tidy(course, gradebook, assignment, student)
    return kept
