"""The commands behind the make targets of course.mk."""

import argparse
import os
import sys
import warnings
from pathlib import Path

from nbformat import ValidationError
from nbgrader.converters import NbGraderException

from . import CourseError, handout, results, selfcheck, sources, submissions
from .answers import read
from .execution import TIMEOUT
from .settings import Course


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="course", description=__doc__)
    parser.add_argument("command", choices=["new", "try", "handout", "grade", "mark", "export"])
    parser.add_argument("--course", type=Path, required=True)
    parser.add_argument("--sources", type=Path, default=sources.SOURCES)
    parser.add_argument("--assignment", default="")
    parser.add_argument("--submissions", type=Path)
    parser.add_argument("--timeout", type=int, default=TIMEOUT)
    parser.add_argument("--sandbox", type=int, choices=[0, 1], default=0)
    parser.add_argument("lab_flags", nargs="*")
    return parser.parse_intermixed_args()


def make_handout(course: Course, folder: Path, name: str) -> None:
    paths = [sources.find(folder, name)] if name else sources.every(folder)
    target = course.root / f"handout{name and '-'}{name}.zip"
    handout.pack([sources.release(course, path) for path in paths], target)
    print(f"Give students {target}")


def grade(course: Course, source: Path, folder: Path | None) -> None:
    if folder is None:
        raise CourseError("set SUBMISSIONS to the folder of the students' notebooks")
    if course.timeout < 1:
        raise CourseError(f"TIMEOUT is {course.timeout}: it must be at least 1 second")
    files = submissions.gather(folder)
    course.save_config()
    if failed := submissions.grade(course, sources.release(course, source), files):
        raise CourseError(f"all were graded except {', '.join(failed)}")
    print("Next: make mark for the written answers, then make grades")


def main(args: argparse.Namespace) -> None:
    course = Course(args.course.expanduser().resolve(), args.timeout, bool(args.sandbox))
    folder = args.sources.expanduser().resolve()
    match args.command:
        case "new":
            print(f"Now edit {sources.create(folder, args.assignment)}")
        case "try":
            if not selfcheck.check(read(sources.find(folder, args.assignment))):
                raise CourseError("the solution does not pass its own tests")
        case "handout":
            make_handout(course, folder, args.assignment)
        case "grade":
            handed_in = args.submissions and args.submissions.expanduser()
            grade(course, sources.find(folder, args.assignment), handed_in)
        case "mark" | "export" if not (course.root / "autograded").exists():
            raise CourseError(f"nothing is graded in {course.root}: run make grade first")
        case "mark":
            os.chdir(course.root)
            page = "--LabApp.default_url=/formgrader/gradebook"
            os.execvp("jupyter", ["jupyter", "lab", page, *args.lab_flags])
        case "export":
            print("Marks:", *results.export(course), sep="\n  ")
            print(f"Feedback:\n  {course.root / 'feedback'}")


if __name__ == "__main__":
    # nbgrader sets this off with each new submission, which it then saves correctly.
    warnings.filterwarnings("ignore", "Object of type <\\w+> not in session")
    try:
        main(parse())
    except (CourseError, NbGraderException, ValidationError, OSError) as error:
        sys.exit(f"lsalab: {error}")
    except KeyboardInterrupt:
        sys.exit("\nlsalab: interrupted; the marks so far are kept")
