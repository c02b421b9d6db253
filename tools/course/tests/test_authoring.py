"""An author's mistakes get the cell and the cause, and never reach the students."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase
from zipfile import ZipFile

import nbformat
from nbformat import NotebookNode

from .. import CourseError, sources
from ..settings import Course
from .classroom import Classroom, cell, make

# A cell, its text before and after the slip, and what the author is told.
SLIPS = [
    ("b-max-answer", "// END SOLUTION", "", "BEGIN SOLUTION on line .* has no END SOLUTION"),
    ("b-max-answer", "BEGIN SOLUTION", "BEGIN solution", "'// BEGIN solution', is not a marker"),
    ("b-max-answer", "{\n\t// BEGIN", "{ // BEGIN", "put the marker on a line of its own"),
    ("b-max-answer", " SOLUTION", "", "would not get the function's signature"),
    ("b-max", "BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "'// BEGIN HIDDEN TEST', is not a marker"),
    ("b-max", "HIDDEN TESTS", "hidden tests", "is not a marker"),
    ("b-max", "// BEGIN HIDDEN TESTS", "", "has no BEGIN HIDDEN TESTS above it"),
    ("b-max", "%%", "", "a test needs a line %%"),
]


class Authoring(TestCase):
    def setUp(self) -> None:
        self.room = Classroom.from_template(Path(self.enterContext(TemporaryDirectory())))
        self.path = self.room.sources / "7-new.ipynb"
        self.template = self.room.source

    def assert_refused(self, source: NotebookNode, message: str) -> None:
        nbformat.write(source, self.path)
        with self.assertRaisesRegex(CourseError, message):
            sources.release(Course(self.room.root), self.path)

    def test_slip_in_a_marker(self) -> None:
        for name, right, wrong, cause in SLIPS:
            with self.subTest(cause):
                slipped = cell(source := deepcopy(self.template), name)
                slipped.source = slipped.source.replace(right, wrong)
                number = source.cells.index(slipped) + 1
                self.assert_refused(source, rf"cell {number} \({name}\): .*{cause}")
        self.assertFalse((self.room.root / "release").exists())

    def test_cell_with_no_type(self) -> None:
        for name, cause in [
            ("b-max-answer", "no type: make it Autograded answer"),
            ("b-max", "no type: make it Autograder tests"),
            ("written", "students would get its text"),
        ]:
            del cell(source := deepcopy(self.template), name).metadata["nbgrader"]
            self.assert_refused(source, rf"\({name}\): .*{cause}")

    def test_bad_id_or_points(self) -> None:
        for settings, message in [
            ({"grade_id": "b max"}, r"cell 8 \(b max\): .* with no space"),
            ({"grade_id": "imports"}, r"cell 8 \(imports\): cell 4 has the same id"),
            ({"points": "three"}, r"cell 8 \(b-max\): its points .* 'three'"),
        ]:
            cell(source := deepcopy(self.template), "b-max").metadata.nbgrader.update(settings)
            self.assert_refused(source, message)

    def test_cell_added_after_grading(self) -> None:
        sources.release(course := Course(self.room.root), self.path)
        with course.gradebook() as gradebook:
            gradebook.add_student("ada")
            gradebook.add_submission("7-new", "ada")
        added = deepcopy(cell(self.template, "b-max"))
        added.id = added.metadata.nbgrader.grade_id = "bonus"
        self.template.cells.append(added)
        self.assert_refused(self.template, "the cell bonus was added after grading began")

    def test_handout_has_neither_the_model_answers_picture_nor_the_template(self) -> None:
        for name, data in [("question", "U0hPV04="), ("written", "U0VDUkVU")]:
            cell(self.template, name).source += "\n![](attachment:a.png)"
            cell(self.template, name).attachments = {"a.png": {"image/png": data}}
        nbformat.write(self.template, self.path)
        nbformat.write(self.template, self.room.sources / "template.ipynb")
        result = make("handout", f"COURSE={self.room.root}", f"SOURCES={self.room.sources}")
        self.assertEqual(result.returncode, 0, result.stderr)
        with ZipFile(self.room.root / "handout.zip") as archive:
            notebooks = {n: archive.read(n) for n in archive.namelist() if n.endswith(".ipynb")}
        self.assertEqual({Path(name).stem for name in notebooks}, {"7-new"})
        for content in notebooks.values():
            self.assertIn(b"U0hPV04=", content)
            self.assertNotIn(b"U0VDUkVU", content)
