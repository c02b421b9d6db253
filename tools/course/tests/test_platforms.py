"""From a platform's download to the sheet and the feedback that it takes back."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase
from zipfile import ZipFile

import nbformat

from .classroom import Classroom, table, zipped

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),HW 7: New (71),Current Score
    Points Possible,,,,,4.00,10.00,(read only)
"Diaz, Ana",48213,007,adiaz,A,3.00,,75
"Ng, Bo",48214,008,bng,A,4.00,,100
"Roy, Cy",48215,009,croy,A,,,
"=Sly, Di",48216,010,dsly,A,,,
"Tan, Ed",48217,011,etan,A,,EX,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed"
"Participant 1234567","Zoë O'Neil",zo@example.org,"Submitted for grading - 2 hours late",,5.00,Yes
"Participant 1234568","Bo Ng",bng@example.org,"No submission",,5.00,Yes
"""


class Platforms(TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.room = Classroom.from_template(self.folder)
        self.upload = self.room.root / "upload"

    def grade(self, download: bytes, sheet: str) -> None:
        (self.folder / "it's here.zip").write_bytes(download)
        (self.folder / "Grades.csv").write_text(sheet)
        paths = f"SUBMISSIONS={self.folder}/it's here.zip", f"ROSTER={self.folder}/Grades.csv"
        self.room.run("grade", *paths)

    def test_canvas(self) -> None:
        room = self.room
        first = room.work_of("adiaz")
        room.answer(first, "b-max", "return 5")
        latest, bos = "diazana_LATE_48213_9918001_7-new-1.ipynb", "ngbo_48214_9917400_work.zip"
        download = {
            "diazana_48213_9917345_7-new.ipynb": first,
            latest: room.work_of("adiaz"),
            bos: zipped({"lsalab-course/assignments/7-new.ipynb": room.work_of("bng")}),
            "roycy_48215_9917500_7-new.ipynb": room.work_of("croy"),
        }
        self.grade(zipped(download), CANVAS)
        room.mark("48213", "written", 1.5, "**Good**: $a<b$")
        room.mark("48214", "written", 2)
        room.export()

        self.assertEqual(list(room.rows), ["48213", "48214", "48215"])
        self.assertIn("handed in late", room.rows["48213"]["notes"])
        self.assertEqual(room.rows["48214"]["notes"], "")
        expected = table(self.folder / "Grades.csv")
        expected[2][6], expected[3][6], expected[5][0] = "9.00", "10.00", "'=Sly, Di"
        self.assertEqual(table(self.upload / "7-new.csv"), expected)
        self.assertIn("scaled from 5 to 10 points", room.log)
        self.assertIn("as it waits for a marker: 48215", room.log)
        self.assertEqual(table(self.upload / "7-new-missing.csv")[1:], [["48216", "'=Sly, Di"]])

        with ZipFile(self.upload / "7-new-feedback.zip") as archive:
            self.assertEqual(archive.namelist(), [latest, bos])
            notebook = nbformat.reads(archive.read(latest).decode(), as_version=4)
            with ZipFile(io.BytesIO(archive.read(bos))) as inner:
                self.assertIn("5 of 5", inner.read("feedback.html").decode())
        nbformat.validate(notebook)
        for phrase in ("4.5 of 5", "**Good**: $a<b$", "every check passed"):
            self.assertIn(phrase, notebook.cells[0].source)

    def test_moodle(self) -> None:
        room, folder = self.room, "Zoë O'Neil_1234567_assignsubmission_file"
        self.grade(zipped({f"{folder}/My work.ipynb": room.work_of("zo")}), MOODLE)
        room.mark("1234567", "written", 0.5)
        room.export()

        self.assertEqual(room.rows["1234567"]["notes"], "handed in late")
        self.assertEqual(room.rows["1234567"]["name"], "Zoë O'Neil")
        self.assertEqual(
            [row[4] for row in table(self.upload / "7-new.csv")], ["Grade", "3.50", ""]
        )
        self.assertEqual(table(self.upload / "7-new-missing.csv")[1:], [["1234568", "Bo Ng"]])
        with ZipFile(self.upload / "7-new-feedback.zip") as archive:
            self.assertEqual(archive.namelist(), [f"{folder}_/7-new-feedback.html"])
