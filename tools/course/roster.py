"""Read the sheet of marks that Canvas or Moodle exports, and keep it with the course."""

import csv
import io
import json
import re
from codecs import BOM_UTF8
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from bs4 import UnicodeDammit

from . import CourseError
from .platforms import fold

VERSION = 1
MAX_BYTES = 20_000_000  # 5000 students with 200 columns take half of it

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
NUMBER = re.compile(r"\d+([.,]\d+)?(e[+-]?\d\d?)?", re.IGNORECASE)
EXPECTED = (
    "Canvas's gradebook export, with the columns Student and ID, or a Moodle assignment's"
    " grading worksheet, with Identifier and Grade. For a worksheet in another language,"
    " set COLUMN to the heading of its grades"
)

Rows = list[list[str]]


def squeeze(text: str) -> str:
    """Return a heading without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(text))


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


@dataclass
class Roster:
    """A platform's sheet for one assignment."""

    platform: str
    header: list[str]
    rows: Rows
    column: int = 0  # where the marks go
    separator: str = ","
    encoding: str = "utf-8"

    @cached_property
    def headings(self) -> list[str]:
        return list(map(squeeze, self.header))

    def find(self, heading: str) -> int | None:
        wanted = squeeze(heading)
        return self.headings.index(wanted) if wanted in self.headings else None

    def cell(self, row: list[str], heading: str, default: int | None = None) -> str:
        """Return a row's text under a heading, or else in the column that usually has it."""
        found = self.find(heading)
        place = default if found is None else found
        return row[place].strip() if place is not None and place < len(row) else ""

    def id(self, row: list[str]) -> str:
        """Return the platform's id of a student's row, and nothing for any other row."""
        text = (
            self.cell(row, "ID") if self.platform == "Canvas" else self.cell(row, "Identifier", 0)
        )
        # Moodle writes "Participant 12", and some programs save 12 as 12.0.
        match = re.fullmatch(r"\D*(\d+)([.,]0+)?\D*", text)
        return match[1] if match else ""

    def name(self, row: list[str]) -> str:
        if self.platform == "Moodle":
            return self.cell(row, "Full name", 1)
        return self.cell(row, "Student") or "{}, {}".format(
            self.cell(row, "LastName"), self.cell(row, "FirstName")
        )

    def logins(self, row: list[str]) -> set[str]:
        """Return the other ids under which this student's work may have been graded."""
        headings = ("SIS User ID", "SIS Login ID", "ID number", "Username", "Email address")
        ids = {fold(self.cell(row, heading)) for heading in headings}
        return (ids | {mail.partition("@")[0] for mail in ids}) - {""}

    def is_late(self, row: list[str]) -> bool:
        """Tell whether Moodle's status reads like "Submitted for grading - 2 hours late"."""
        return bool(re.search(r"\blate\b", fold(self.cell(row, "Status"))))

    @cached_property
    def points_row(self) -> list[str]:
        """Return Canvas's row of the points possible."""
        return next((row for row in self.rows if "pointspossible" in map(squeeze, row)), [])

    def maximum(self, row: list[str]) -> str:
        """Return the points possible on the platform, as the sheet writes them."""
        if self.platform == "Moodle":
            return self.cell(row, "Maximum Grade", self.column + 1)
        return "".join(self.points_row[self.column : self.column + 1]).strip()

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"version": VERSION, **asdict(self)}) + "\n")


def load(path: Path) -> Roster:
    stored = json.loads(path.read_text())
    if stored.pop("version") > VERSION:
        raise CourseError(f"a newer lsalab wrote {path}: update this one")
    return Roster(**stored)


def read(path: Path, assignment: str, heading: str = "") -> Roster:
    """Read an exported sheet. The marks go under `heading`, or in the assignment's own column."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise CourseError(f"it is larger than {MAX_BYTES // 10**6} MB")
        if content.startswith(b"PK\3\4") or path.suffix.lower() == ".xls":
            raise CourseError("it is a workbook or an archive: save the sheet as CSV")
        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        roster = parse(text or "", heading)
        roster.encoding = "utf-8-sig" if content.startswith(BOM_UTF8) else "utf-8"
        if not any(map(roster.id, roster.rows)):
            raise CourseError("no row has a student's number as its ID or Identifier")
        choose = canvas_column if roster.platform == "Canvas" else moodle_column
        roster.column = choose(roster, assignment, heading)
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from None
    return roster


def platform_of(row: list[str], heading: str) -> str | None:
    """Return the platform whose header this is."""
    headings = set(map(squeeze, row))
    if "id" in headings and headings & {"student", "lastname"} and "emailaddress" not in headings:
        return "Canvas"
    if "identifier" in headings or (heading and squeeze(heading) in headings and len(row) > 2):
        return "Moodle"
    return None


def parse(text: str, heading: str) -> Roster:
    """Find the header, whatever the separator and whatever stands above it."""
    csv.field_size_limit(MAX_BYTES)  # Moodle's sheet holds what students typed online
    for separator in ",;\t":
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        for header in lines:
            if platform := platform_of(header, heading):
                while not header[-1].strip():
                    header.pop()
                rows = [fit(row, header, lines.line_num) for row in lines if "".join(row).strip()]
                return Roster(platform, header, rows, separator=separator)
    raise CourseError(f"expected {EXPECTED}")


def fit(row: list[str], header: list[str], line: int) -> list[str]:
    if extra := "".join(row[len(header) :]).strip():
        raise CourseError(
            f"line {line} has more cells than the header: {extra[:40]!r} is left over"
        )
    return row[: len(header)] + [""] * (len(header) - len(row))


def moodle_column(roster: Roster, _: str, heading: str) -> int:
    column = roster.find(heading or "Grade")
    if column is None:
        raise CourseError(
            f"it has no column {heading or 'Grade'}: set COLUMN to that of the grades"
        )
    if roster.find("Scale") is not None:
        raise CourseError("the assignment is graded on a scale: set its grade type to Point")
    return column


def canvas_column(roster: Roster, assignment: str, heading: str) -> int:
    """Return the one column that is surely this assignment's."""
    columns = {
        place: match
        for place, text in enumerate(roster.header)
        if (match := CANVAS_ASSIGNMENT.fullmatch(text.strip()))
    }
    if heading:
        fits = [p for p, m in columns.items() if squeeze(heading) in map(squeeze, m.group(0, 1, 2))]
    else:
        topic = squeeze(assignment.lstrip("0123456789")) or squeeze(assignment)
        titles = {place: squeeze(match["title"]) for place, match in columns.items()}
        students = list(filter(roster.id, roster.rows))
        unused = [p for p in columns if not any(row[p].strip() for row in students)]
        fits = (
            [place for place, title in titles.items() if title == squeeze(assignment)]
            or [place for place, title in titles.items() if topic in title]
            or (unused if len(columns) == 1 else [])
        )
    if len(fits) == 1:
        return fits[0]
    if not columns:
        raise CourseError("it has no column like Title (123): publish the assignment, and export")
    choices = ", ".join(repr(match[0]) for match in columns.values())
    raise CourseError(f"set COLUMN to the column for {assignment}, one of {choices}")
