"""Which notebook counts for whom, and what is taken from it. No kernel runs here."""

import io
from contextlib import ExitStack, redirect_stdout
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .. import CourseError
from ..answers import answers_in
from ..submissions import Submission, assemble
from ..uploads import MAX_NOTEBOOK, MAX_NOTEBOOKS, gather
from .classroom import Classroom, cell, zipped

Files = dict[str, bytes | str | NotebookNode]

CANVAS = "diazana_48213_9917345_7-new.ipynb"
MOODLE = "Ana Diaz_48213_assignsubmission_file"


class Uploads(TestCase):
    room: Classroom
    blank: NotebookNode
    work: NotebookNode

    @classmethod
    def setUpClass(cls) -> None:
        cls.room = Classroom.from_template(Path(cls.enterClassContext(TemporaryDirectory())))
        cls.blank, cls.work = cls.room.blank(), cls.room.work_of("adiaz", "Mine.")

    def take(self, files: Files, stored: Submission | None = None) -> dict[str, Submission]:
        """Return what would be graded for each student of a download."""
        with TemporaryDirectory() as folder, ExitStack() as opened, redirect_stdout(io.StringIO()):
            (path := Path(folder) / "submissions.zip").write_bytes(zipped(files))
            found = [assemble(self.blank, own, stored) for own in gather(path, "7-new", opened)]
            self.assertEqual(list(Path(folder).iterdir()), [path])
        return {record.sender.id: (notebook, record) for notebook, record in found}

    def essays(self, files: Files, stored: Submission | None = None) -> dict[str, str]:
        return {s: answers_in(nb)["written"] for s, (nb, _) in self.take(files, stored).items()}

    def test_every_layout_gives_one_row(self) -> None:
        work, archive = self.work, zipped({"a/b.ipynb": self.work, "a/7-new.ipynb": self.blank})
        layouts: list[Files] = [
            {"48213.ipynb": work, "notes.txt": ""},
            {"48213.IPYNB": work, "__MACOSX/._48213.IPYNB": "", ".DS_Store": ""},
            {"48213.ipynb.json": "\ufeff" + nbformat.writes(work)},
            {"48213.zip": archive},
            {"48213/7-new.ipynb": work},
            {"week 1/48213.ipynb": work},
            {"week 1\\48213\\final.ipynb": work},
            {CANVAS: work, "diazana_48213_9917346_plot.png": ""},
            {f"submissions/{CANVAS}": work},
            {"submissions.zip": zipped({CANVAS: work})},
            {"diazana_LATE_48213_9917345_work.zip": archive},
            {f"{MOODLE}/7-new.ipynb": work},
            {f"{MOODLE}_/work.zip": archive},
            {f"{MOODLE}_7-new.ipynb": work},
            {f"{MOODLE}/../../../x.ipynb": self.blank, f"{MOODLE}/y.ipynb": work},
        ]
        for files in layouts:
            with self.subTest(list(files)):
                self.assertEqual(self.essays(files), {"48213": "Mine."})

    def test_ids_that_differ_in_case_or_accents_are_one_student(self) -> None:
        files: Files = {"Zo\u00eb.ipynb": self.blank, "zoe\u0308/work.ipynb": self.work}
        self.assertEqual(list(self.essays(files).values()), ["Mine."])

    def test_latest_attempt_counts(self) -> None:
        later = "diazana_LATE_48213_10000001_7-new-1.ipynb"  # it sorts first as text
        new = self.room.work_of("adiaz", "Better.")
        notebook, record = self.take({CANVAS: self.work, later: new})["48213"]
        self.assertEqual(answers_in(notebook)["written"], "Better.")
        self.assertIn("handed in late", record.notes)
        self.assertEqual(self.essays({CANVAS: self.work}, (notebook, record)), {"48213": "Better."})

        first = self.take({CANVAS: self.work})["48213"]
        no_attempts: list[str | NotebookNode] = [self.blank, nbformat.writes(new)[:3000], ""]
        for upload in no_attempts:
            self.assertEqual(self.essays({CANVAS: self.work, later: upload}), {"48213": "Mine."})
            self.assertEqual(self.essays({later: upload}, first), {"48213": "Mine."})

    def test_typed_id_chooses_the_problem(self) -> None:
        for line in ('const student = " ADiaz "', "var student string = `adiaz` // me"):
            work = deepcopy(self.work)
            cell(work, "student").source = line
            for name in (CANVAS, "other.ipynb"):
                ((_, record),) = self.take({name: work}).values()
                self.assertEqual(record.problem, "adiaz")

    def test_bad_archive_costs_only_its_sender(self) -> None:
        archives = {
            "larger than 50 MB": zipped({"a.ipynb": b" " * (MAX_NOTEBOOK + 1)}),
            "more than 50 notebooks": zipped({f"{i}.ipynb": "" for i in range(MAX_NOTEBOOKS + 1)}),
            "cut short": zipped({"a.ipynb": self.work})[:500],
            "no notebook was found": zipped({"inner.zip": zipped({"a.ipynb": self.work})}),
        }
        for note, archive in archives.items():
            found = self.take({"bad.zip": archive, "good.ipynb": self.work})
            self.assertIn(note, found["bad"][1].notes[0])
            self.assertEqual([record.execute for _, record in found.values()], [False, True])

    def test_one_students_zip_is_not_taken_for_a_class(self) -> None:
        with self.assertRaisesRegex(CourseError, "one student's work"):
            self.take({"7-new.ipynb": self.work})

    def test_essay_is_found_wherever_it_was_written(self) -> None:
        def added(place: int, new: NotebookNode, replaced: int = 0) -> str:
            work = self.room.solved("b-max")
            work.cells[place : place + replaced] = [new]
            return self.essays({"ada.ipynb": work})["ada"]

        end = len(self.blank.cells)
        essay = new_markdown_cell("It grows.")
        for place, replaced in [(end, 0), (end - 1, 0), (end - 1, 1), (3, 0)]:
            self.assertEqual(added(place, essay, replaced), "It grows.")
        self.assertIn("// It grows.", added(end, new_code_cell("// It grows.")))

        pasted = new_markdown_cell("![](attachment:my%20plot.png)")
        pasted.attachments = {"my plot.png": {"image/png": "AAAA\n"}}
        self.assertEqual(added(end, pasted), "![](data:image/png;base64,AAAA)")
