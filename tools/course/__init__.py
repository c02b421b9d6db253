"""The instructor's workflow on nbgrader, and the students' self-check. See docs/teaching.md."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class CourseError(Exception):
    """A mistake that the user can put right, told in one line."""
