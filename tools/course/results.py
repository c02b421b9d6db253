"""Write the gradebook out: tables of marks, and a page of feedback for each student."""

import csv
import re
from pathlib import Path

from nbgrader.api import SubmittedAssignment
from nbgrader.converters import GenerateFeedback

from .answers import read
from .feedback import unmarked
from .settings import Course

FORMULA = re.compile(r"\s*[=+\-@]")
NUMBER_OR_DATE = re.compile(r"[\d.][\d.,:/ eE+%-]*")
PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")  # a spreadsheet shows it as typed


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run or alter, such as =1 or 007."""
    altered = NUMBER_OR_DATE.fullmatch(text) and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if altered or FORMULA.match(text) else text


def row(course: Course, submission: SubmittedAssignment) -> dict[str, str | float]:
    student, assignment = submission.student.id, submission.assignment.name
    notebook = read(course.notebook("submitted", assignment, student))
    (graded,) = submission.notebooks
    marks = {grade.name: grade.score for grade in graded.grades}
    order = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells]
    waiting = unmarked(graded)
    return {
        "student_id": as_text(student),
        "score": max(0.0, submission.score - submission.late_submission_penalty),
        "max_score": submission.max_score,
        **{part: "" if part in waiting else marks[part] for part in order if part in marks},
        "unmarked": len(waiting),
        "notes": as_text("; ".join(notebook.metadata.get("lsalab", {}).get("notes", []))),
    }


def export(course: Course) -> list[Path]:
    """Write grades/ASSIGNMENT.csv and the feedback for everything graded. Return the tables."""
    with course.gradebook() as gradebook:
        tables = {
            assignment.name: [
                row(course, submission)
                for submission in sorted(assignment.submissions, key=lambda s: s.student.id)
            ]
            for assignment in gradebook.assignments
            if assignment.submissions
        }
    (course.root / "grades").mkdir(exist_ok=True)
    paths = []
    for assignment, rows in tables.items():
        paths.append(course.root / "grades" / f"{assignment}.csv")
        with paths[-1].open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
            writer.writeheader()
            writer.writerows(rows)
        course.convert(GenerateFeedback, assignment)
    return paths
