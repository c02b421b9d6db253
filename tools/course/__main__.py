"""The commands behind the make targets of course.mk."""

import argparse
import os
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path

from nbformat import ValidationError
from nbgrader.converters import NbGraderException

from . import CourseError, export, grading, handout, roster, selfcheck, sources, students, uploads
from .answers import read
from .execution import TIMEOUT
from .limits import MEMORY
from .results import collect
from .settings import Course

COMMANDS = ["new", "try", "handout", "grade", "mark", "export", "remove"]


def path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="course", description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("--course", type=path, required=True)
    parser.add_argument("--sources", type=path, default=sources.SOURCES)
    parser.add_argument("--assignment", default="")
    parser.add_argument("--submissions", type=path)
    parser.add_argument("--roster", type=path)
    parser.add_argument("--column", default="")
    parser.add_argument("--student", default="")
    parser.add_argument("--timeout", type=int, default=TIMEOUT)
    parser.add_argument("--memory", type=float, default=MEMORY)
    parser.add_argument("--sandbox", type=int, choices=[0, 1], default=0)
    parser.add_argument("lab_flags", nargs="*")
    return parser.parse_intermixed_args()


def make_handout(course: Course, folder: Path, name: str) -> None:
    paths = [sources.find(folder, name)] if name else sources.every(folder)
    target = course.root / f"handout{name and '-'}{name}.zip"
    handout.pack([sources.release(course, path) for path in paths], target)
    print(f"Give students {target}")


def keep_roster(course: Course, assignment: str, args: argparse.Namespace) -> None:
    if args.roster:
        roster.read(args.roster, assignment, args.column).save(course.roster(assignment))
    elif args.column:
        raise CourseError("COLUMN names a column of ROSTER: set that too")


def grade(course: Course, source: Path, args: argparse.Namespace) -> None:
    if args.submissions is None:
        raise CourseError("set SUBMISSIONS to the zip or the folder of the students' notebooks")
    if course.timeout < 1:
        raise CourseError(f"TIMEOUT is {course.timeout}: it must be at least 1 second")
    if not course.memory > 0:
        raise CourseError(f"MEMORY is {course.memory:g}: it must be a positive number of GB")
    assignment = source.stem
    with ExitStack() as opened:
        everyone = uploads.gather(args.submissions, assignment, opened)
        keep_roster(course, assignment, args)
        course.save_config()
        original = read(sources.release(course, source, handed_out=True))
        failed = grading.grade(course, assignment, original, everyone)
    for result in collect(course, assignment):
        for warning in result.warnings:
            print(f"{result.student}: {warning}")
    if failed:
        raise CourseError(f"all were graded except {', '.join(failed)}")
    print("Next: make mark for the written answers, then make grades")


def graded(course: Course) -> list[str]:
    """Return the assignments that have submissions."""
    names = []
    if (course.root / "autograded").exists():
        with course.gradebook() as gradebook:
            names = sorted(a.name for a in gradebook.assignments if a.submissions)
    if not names:
        raise CourseError(f"nothing is graded in {course.root}: run make grade first")
    return names


def one_graded(course: Course, name: str) -> str:
    """Return the assignment of this name, or the only one if there is no name."""
    names = graded(course)
    if name in names or (not name and len(names) == 1):
        return name or names[0]
    raise CourseError(f"set ASSIGNMENT to one that is graded: {', '.join(names)}")


def export_all(course: Course, args: argparse.Namespace) -> None:
    names = graded(course)
    if args.roster or args.column:
        names = [one_graded(course, args.assignment)]
        keep_roster(course, names[0], args)
    failed = [f"{student} ({name})" for name in names for student in export.export(course, name)]
    if failed:
        raise CourseError(f"all were written except {', '.join(failed)}")


def main(args: argparse.Namespace) -> None:
    course = Course(args.course, args.timeout, bool(args.sandbox), args.memory)
    match args.command:
        case "new":
            print(f"Now edit {sources.create(args.sources, args.assignment)}")
        case "try":
            if not selfcheck.check(sources.load(sources.find(args.sources, args.assignment))):
                raise CourseError("the solution does not pass its own tests")
        case "handout":
            make_handout(course, args.sources, args.assignment)
        case "grade":
            grade(course, sources.find(args.sources, args.assignment), args)
        case "mark":
            graded(course)
            os.chdir(course.root)
            page = "--LabApp.default_url=/formgrader/gradebook"
            os.execvp("jupyter", ["jupyter", "lab", page, *args.lab_flags])
        case "export":
            export_all(course, args)
        case "remove":
            assignment = one_graded(course, args.assignment)
            kept = students.remove(course, assignment, args.student)
            export.withdraw(course, assignment)
            print(f"Removed. The work and its marks are kept in {kept}\nNext: make grades")


if __name__ == "__main__":
    # nbgrader sets this off with each new submission, which it then saves correctly.
    warnings.filterwarnings("ignore", "Object of type <\\w+> not in session")
    try:
        main(parse())
    except (CourseError, NbGraderException, ValidationError, OSError) as error:
        sys.exit(f"lsalab: {error}")
    except KeyboardInterrupt:
        sys.exit("\nlsalab: interrupted; the marks so far are kept")
