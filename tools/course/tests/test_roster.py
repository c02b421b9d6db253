"""A platform's sheet as instructors save it, and the marks that go into it."""

import csv
import io
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from .. import CourseError, roster
from ..platforms import Sender
from ..results import Result
from ..sheet import Sheet

CANVAS = """\
Student,ID,SIS Login ID,Section,Quiz (70),HW 1: Chains (71)
,,,,,Manual Posting
    Points Possible,,,,4.00,20.00
"Núñez, Ana",48213,anunez,A,3.00,
"Ng, Bo",48214,bng,A,4.00,7.00
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed
Participant 48213,"Núñez, Ana",anunez@example.org,Submitted for grading,,20.00,Yes
Participant 48214,"Ng, Bo",bng@example.org,No submission,7.00,20.00,Yes
"""
GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung
Teilnehmer/in48213,Ana Núñez,anunez@example.org,Zur Bewertung abgegeben,,"10,00"
"""


def separated(text: str, separator: str) -> str:
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


def as_saved(text: str) -> dict[str, bytes]:
    header, _, body = text.partition("\n")
    return {
        "clean": text.encode(),
        "Excel's UTF-8": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "Excel's plain CSV": separated(text, ";").encode("windows-1252"),
        "Excel's Unicode text": separated(text, "\t").encode("utf-16"),
        "old line ends": text.replace("\n", "\r").encode(),
        "a title": f"Grades, week 1\n\n{text}".encode(),
        "empty rows and columns": text.replace("\n", ",,\n,,,\n").encode(),
        "another case": f"{header.upper()}\n{body}".encode(),
    }


class Rosters(TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(TemporaryDirectory())) / "sheet.csv"

    def read(self, content: str | bytes, heading: str = "") -> roster.Roster:
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return roster.read(self.path, "1-chains", heading)

    def marks(self, known: roster.Roster, *senders: Sender, score: float = 19.5) -> list[str]:
        """Return each student's mark as it is read back from the sheet that is written."""
        sheet = Sheet(known, [Result(sender.id, sender, score, 20) for sender in senders])
        self.remarks = "\n".join(sheet.fill())
        written = roster.read(sheet.write(self.path), "1-chains", known.header[known.column])
        return [row[written.column] for row in written.rows if written.id(row)]

    def test_every_way_of_saving_gives_the_same_marks(self) -> None:
        for platform, text in [("Canvas", CANVAS), ("Moodle", MOODLE)]:
            for way, content in as_saved(text).items():
                with self.subTest(platform=platform, way=way):
                    known = self.read(content)
                    names = [known.name(row) for row in known.rows if known.id(row)]
                    self.assertEqual(names, ["Núñez, Ana", "Ng, Bo"])
                    marks = self.marks(known, Sender("48213", platform))
                    self.assertEqual(marks, ["19.50", "7.00"])

    def test_sheet_in_another_language_needs_its_column_named(self) -> None:
        with self.assertRaisesRegex(CourseError, "set COLUMN"):
            self.read(GERMAN)
        known = self.read(GERMAN, "Bewertung")
        self.assertEqual(self.marks(known, Sender("48213", "Moodle")), ["9.75"])

    def test_column_in_doubt_is_asked_for(self) -> None:
        text = CANVAS.replace("Quiz", "Chains quiz")
        with self.assertRaisesRegex(CourseError, r"set COLUMN .*'HW 1: Chains \(71\)'"):
            self.read(text)
        for heading in ("71", "hw 1: chains", "HW 1: Chains (71)"):
            self.assertEqual(self.read(text, heading).column, 5)

    def test_work_sent_by_mail_finds_its_row(self) -> None:
        for text in (CANVAS, MOODLE):
            marks = self.marks(self.read(text), Sender("BNg"), Sender("stranger"))
            self.assertEqual(marks, ["", "19.50"])
            self.assertIn("no one row with that id: stranger", self.remarks)

    def test_mark_in_doubt_is_left_out(self) -> None:
        for text, senders, kept, why in [
            (CANVAS.replace("7.00", "EX"), ["bng"], "EX", "the sheet says EX"),
            (MOODLE.replace("Yes", "No"), ["bng"], "7.00", "locked"),
            (CANVAS, ["bng", "48214"], "7.00", "several rows"),
        ]:
            self.assertEqual(self.marks(self.read(text), *map(Sender, senders)), ["", kept])
            self.assertIn(why, self.remarks)

    def test_marks_are_scaled_only_to_a_number(self) -> None:
        for points, mark in [("10", "9.75"), ("1.00E+01", "9.75"), ("#REF!", "19.50")]:
            known = self.read(CANVAS.replace("20.00", points))
            self.assertEqual(self.marks(known, Sender("bng"))[1], mark)
        self.assertIn("'#REF!', which is no number", self.remarks)

    def test_extra_credit_is_cut_for_moodle_alone(self) -> None:
        self.assertEqual(self.marks(self.read(CANVAS), Sender("bng"), score=21)[1], "21.00")
        self.assertEqual(self.marks(self.read(MOODLE), Sender("bng"), score=21)[1], "20.00")

    def test_refusal_names_the_file_and_the_cause(self) -> None:
        refused: list[tuple[str | bytes, str]] = [
            (b"PK\3\4", "save the sheet as CSV"),
            ("", "expected Canvas's"),
            ("name,mark\nada,3\n", "expected Canvas's"),
            (CANVAS.replace('"Ng, Bo"', "Ng, Bo"), "line 5 has more cells"),
            (CANVAS.partition("\n")[0], "no row has a student's number"),
            (MOODLE.replace("Maximum Grade", "Scale"), "graded on a scale"),
            (b" " * (roster.MAX_BYTES + 1), "larger than 20 MB"),
        ]
        for content, cause in refused:
            with self.assertRaisesRegex(CourseError, f"sheet.csv: .*{cause}"):
                self.read(content)
