"""On every assignment, the solution earns all automatic marks and the handout none."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from ..answers import read
from ..sources import SOURCES, every
from .classroom import Classroom, hidden_lines, in_parallel


def grade(room: Classroom) -> None:
    room.hand_in("solution.ipynb", room.solved())
    room.hand_in("untouched.ipynb", room.blank())
    room.grade()


class Solutions(TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        cls.rooms = [Classroom(folder / path.stem, path.stem) for path in every(SOURCES)]
        in_parallel(grade, cls.rooms)

    def test_solution_earns_every_automatic_mark(self) -> None:
        for room in self.rooms:
            with self.subTest(room.name):
                self.assertEqual(room.earned("solution"), room.points, room.feedback("solution"))
                self.assertEqual(room.rows["solution"]["written"], "")
                self.assertEqual(room.rows["solution"]["unmarked"], "1")

    def test_untouched_handout_earns_nothing(self) -> None:
        for room in self.rooms:
            with self.subTest(room.name):
                self.assertEqual(float(room.rows["untouched"]["score"]), 0)
                # Each stub compiled and ran: the zeros have no other cause.
                stubs = room.feedback("untouched").count("not answered yet")
                self.assertEqual(stubs, len(room.points))

    def test_solution_runs_the_other_cells_too(self) -> None:
        for room in self.rooms:
            graded = read(room.root / "autograded/solution" / room.name / f"{room.name}.ipynb")
            outputs = [output for cell in graded.cells for output in cell.get("outputs", [])]
            self.assertEqual([o.evalue for o in outputs if o.output_type == "error"], [], room.name)

    def test_feedback_hides_the_hidden_tests(self) -> None:
        for room in self.rooms:
            page = room.feedback("solution") + room.feedback("untouched")
            self.assertEqual([x for x in hidden_lines(room.source) if x in page], [], room.name)
