"""Read each student's result out of the gradebook, with all that speaks against relying on it."""

from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader.api import SubmittedAssignment

from . import CourseError
from .answers import name_of
from .platforms import Sender
from .records import grades_of, submitted, unmarked
from .settings import Course

MAX_NAMED = 3  # students in one note; a whole class may have left the id as it was


@dataclass
class Result:
    student: str
    sender: Sender
    score: float
    max_score: float
    marks: dict[str, float | None] = field(default_factory=dict)  # None if not marked yet
    waiting: int = 0  # parts that a marker has still to see
    problem: str | None = None  # None if nothing could be graded
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # notes for the instructor alone
    fault: str = ""  # why the score cannot be trusted

    def row(self) -> dict[str, str | float]:
        return {
            "student_id": self.student,
            "score": "" if self.fault else self.score,
            "max_score": self.max_score,
            **{part: "" if mark is None else mark for part, mark in self.marks.items()},
            "unmarked": self.waiting,
            "notes": "; ".join(filter(None, [self.fault, *self.notes, *self.warnings])),
            "name": self.sender.name,
        }


def result_of(course: Course, submission: SubmittedAssignment) -> Result:
    student, assignment = submission.student.id, submission.assignment.name
    score = max(0.0, submission.score - submission.late_submission_penalty)
    result = Result(student, Sender(student), score, submission.max_score)
    try:
        notebook, record = submitted(course.root, assignment, student)
    except (CourseError, OSError) as error:
        result.fault = f"grade it again: {error}"
        return result
    if not course.notebook("autograded", assignment, student).exists():
        result.fault = "grade it again: its grading was cut short"
    grades = grades_of(submission)
    blank, stale = unmarked(grades), record.stale(grades)
    marks = {grade.name: None if grade.name in blank else grade.score for grade in grades}
    result.marks = {part: marks[part] for part in map(name_of, notebook.cells) if part in marks}
    result.waiting = len(blank | stale)
    result.sender, result.problem = record.sender, record.problem if record.execute else None
    result.notes = record.notes
    result.warnings = [
        f"check the mark of {part}: the answer or its result has changed since it was marked"
        for part in sorted(stale)
    ]
    return result


def note_shared_problems(results: list[Result]) -> None:
    groups = defaultdict(list)
    for result in results:
        if result.problem is not None:
            groups[result.problem].append(result)
    for group in groups.values():
        for result in group if len(group) > 1 else []:
            others = [other.student for other in group[: MAX_NAMED + 1] if other is not result]
            more = len(group) - 1 - MAX_NAMED
            named = ", ".join(others[:MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
            result.warnings.append(f"has the same problem as {named}")


def collect(course: Course, assignment: str) -> list[Result]:
    with course.gradebook() as gradebook:
        submissions = sorted(
            gradebook.assignment_submissions(assignment), key=lambda s: s.student_id
        )
        results = [result_of(course, submission) for submission in submissions]
    note_shared_problems(results)
    return results
