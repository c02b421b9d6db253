"""Fill in a platform's sheet. A mark that is in doubt is left out, and reported."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .platforms import fold
from .results import Result
from .roster import Roster, number, squeeze
from .tables import FORMULA

# Canvas's entries for a student who is excused, or who was not set the assignment.
EXEMPT = {"ex", "excused", "n/a"}
# What students may have typed, and no platform reads back.
TYPED_BY_STUDENTS = ("Student", "LastName", "FirstName", "Full name", "Online text")


@dataclass
class Sheet:
    """A roster's rows, each with the results that are that student's."""

    roster: Roster
    results: list[Result]
    students: list[tuple[list[str], list[Result]]] = field(init=False)

    def __post_init__(self) -> None:
        rows = list(filter(self.roster.id, self.roster.rows))
        self.students = [(row, []) for row in rows]
        by_id, by_login = defaultdict(list), defaultdict(list)
        for row, found in self.students:
            by_id[self.roster.id(row)].append(found)
            for login in self.roster.logins(row):
                by_login[login].append(found)
        for result in self.results:
            key = fold(result.sender.id)
            if result.sender.platform == self.roster.platform:
                for found in by_id[key]:
                    found.append(result)
            elif not result.sender.platform:
                matches = {id(found): found for found in by_id[key] + by_login[key]}
                if len(matches) == 1:
                    matches.popitem()[1].append(result)

    def missing(self) -> list[list[str]]:
        """Return the rows of those who handed in nothing."""
        return [row for row, found in self.students if not found and not self.is_exempt(row)]

    def is_exempt(self, row: list[str]) -> bool:
        return fold(row[self.roster.column]) in EXEMPT

    def obstacle(self, row: list[str], found: list[Result]) -> str:
        """Return why a row must stay as it is, if it must."""
        if len(found) > 1:
            return "several rows are this student's: remove all but one"
        if found[0].fault:
            return found[0].fault
        if found[0].waiting:
            return "it waits for a marker"
        if self.is_exempt(row):
            return f"the sheet says {row[self.roster.column]}"
        if squeeze(self.roster.cell(row, "Grade can be changed")) == "no":
            return "Moodle has locked the grade"
        return ""

    def fill(self) -> list[str]:
        """Enter the marks, and return what the instructor should know before importing them."""
        remarks = []
        left_out: dict[str, list[str]] = defaultdict(list)
        for row, found in self.students:
            if not found:
                continue
            if obstacle := self.obstacle(row, found):
                left_out[obstacle] += [result.student for result in found]
                continue
            result, maximum = found[0], self.roster.maximum(row)
            mark, possible = result.score, number(maximum)
            if possible is None:
                remarks.append(
                    f"The points possible are {maximum!r}, which is no number: check that the"
                    f" platform expects marks out of {result.max_score:g}."
                )
            elif possible and result.max_score and possible != result.max_score:
                mark *= possible / result.max_score
                remarks.append(
                    f"Marks are scaled from {result.max_score:g} to {possible:g} points."
                )
            if self.roster.platform == "Moodle" and possible and mark > possible:
                mark = possible  # or Moodle would skip the row
                remarks.append(f"The mark of {result.student} is cut to Moodle's maximum.")
            point = "," if self.roster.platform == "Canvas" and "," in maximum else "."
            row[self.roster.column] = f"{mark:.2f}".replace(".", point)
        placed = {result.student for _, found in self.students for result in found}
        for result in self.results:
            if result.student not in placed:
                left_out["the sheet has no one row with that id"].append(result.student)
        remarks += [f"Not filled in, as {why}: {', '.join(who)}" for why, who in left_out.items()]
        return list(dict.fromkeys(remarks))

    def write(self, path: Path) -> Path:
        roster = self.roster
        # Canvas tells commas from semicolons by itself. Moodle asks, and proposes commas.
        separator = ";" if (roster.platform, roster.separator) == ("Canvas", ";") else ","
        typed = {roster.find(heading) for heading in TYPED_BY_STUDENTS}
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding=roster.encoding, newline="") as file:
            writer = csv.writer(file, delimiter=separator)
            writer.writerow(roster.header)
            for row in roster.rows:
                name = roster.name(row)
                writer.writerow(
                    f"'{text}" if FORMULA.match(text) and (place in typed or text == name) else text
                    for place, text in enumerate(row)
                )
        return path
