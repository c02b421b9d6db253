"""The instructor's workflow on nbgrader, and the students' self-check. See docs/teaching.md."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# jsonschema does without this optional checker of web addresses, which no notebook's schema needs.
# Building its grammar would take more than half of the time in which each command starts.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


class CourseError(Exception):
    """A mistake that the user can put right, told in one line."""
