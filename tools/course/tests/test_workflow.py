"""An instructor's term in small, on a new assignment from the template."""

import json
import re
import shutil
import socket
import subprocess
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

import nbformat
import psutil
from nbformat import NotebookNode

from .classroom import Classroom, cell, make, table

# Gives the right answer only if it can reach neither the course nor the test's own listener.
PROBE = """
if _, err := os.Stat("{course}"); err == nil {{
	panic("saw the gradebook")
}}
if _, err := net.Dial("tcp", "127.0.0.1:{port}"); err == nil {{
	panic("reached the listener")
}}
SOLUTION
"""


# Each stops a little past its limit, so that a failing test does the machine no harm.
RUNAWAYS = {
    "memory": 'held := bytes.Repeat([]byte("x"), 1e9)\ndefer runtime.KeepAlive(held)',
    "processes": 'for range 250 {\nexec.Command("sleep", "271").Start()\n}',
    "disk": "for i := range 60 {\nos.WriteFile(fmt.Sprint(i), make([]byte, 1e7), 0o600)\n}",
}


def copy_of(original: NotebookNode, name: str, function: str) -> NotebookNode:
    """Return one of the template's cells as that of another part."""
    copy = deepcopy(original)
    copy.id = copy.metadata.nbgrader.grade_id = name
    copy.source = re.sub(r"(?<!\.)BMax", function, copy.source)
    return copy


def has_sandbox() -> bool:
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(command, check=False).returncode == 0


class Workflow(TestCase):
    def setUp(self) -> None:
        self.room = Classroom.from_template(Path(self.enterContext(TemporaryDirectory())))

    def test_batch_survives_broken_files_and_each_is_graded_on_the_problem_they_saw(self) -> None:
        room = self.room
        notebook = room.work_of("Ada")
        cell(notebook, "b-max-answer").source += "\n%env LSALAB_STUDENT other"
        room.hand_in("ada.ipynb", notebook)
        room.hand_in("007.ipynb", notebook)
        room.hand_in("bob.ipynb", room.work_of("bob"))
        (room.inbox / "=1+1.ipynb").write_text('{"cells": [')
        (room.inbox / "Zoë, R").mkdir()
        room.grade()

        self.assertEqual(list(room.rows), ["'007", "'=1+1", "Zoë, R", "ada", "bob"])
        self.assertEqual([float(row["score"]) for row in room.rows.values()], [3, 0, 0, 3, 3])
        self.assertIn("cannot be read as a notebook", room.feedback("=1+1"))
        self.assertIn("no notebook was found", room.rows["Zoë, R"]["notes"])

        seen = {s: re.findall(r"b_max = \S+", room.feedback(s))[-1] for s in ("ada", "007", "bob")}
        self.assertEqual(seen["ada"], seen["007"])
        self.assertNotEqual(seen["ada"], seen["bob"])
        self.assertEqual(room.rows["ada"]["notes"], "has the same problem as 007")
        self.assertEqual(room.rows["bob"]["notes"], "")
        self.assertNotIn("same problem", room.feedback("ada"))

        room.run("remove", "STUDENT='007")
        self.assertFalse((room.root / "grades/7-new.csv").exists())
        self.assertTrue((room.root / "earlier/7-new/007/1/007.ipynb").exists())
        (room.root / "submitted/bob/7-new/7-new.ipynb").write_text("damaged")
        result = make("grades", f"COURSE={room.root}")
        self.assertIn("all were written except bob (7-new)", result.stderr)
        rows = {row[0]: row for row in table(room.root / "grades/7-new.csv")[1:]}
        self.assertEqual(list(rows), ["'=1+1", "Zoë, R", "ada", "bob"])
        self.assertEqual([rows["ada"][1], rows["ada"][-1], rows["bob"][1]], ["3.0", "", ""])

    def test_regrading_flags_the_marks_that_it_outdates_and_loses_nothing(self) -> None:
        room = self.room

        def regrade(name: str, notebook: NotebookNode | str) -> list[str]:
            shutil.rmtree(room.inbox)
            text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
            (room.inbox / name).write_text(text)
            room.grade()
            self.assertEqual(list(room.rows), ["ADiaz"])
            return [room.rows["ADiaz"][key] for key in ("score", "unmarked")]

        wrong = room.work_of("adiaz")
        room.answer(wrong, "b-max", "return 5")
        self.assertEqual(regrade("ADiaz.ipynb", wrong), ["0.0", "1"])
        room.mark("ADiaz", "b-max", 1.5)
        room.mark("ADiaz", "written", 2, "Neat.")

        # New code leaves the essay's mark alone.
        self.assertEqual(regrade("adiaz.ipynb", room.work_of("adiaz")), ["3.5", "1"])
        self.assertRegex(room.rows["ADiaz"]["notes"], "^check the mark of b-max[^;]*$")
        self.assertIn("1.5 / 3, to be checked again", room.feedback("ADiaz"))
        self.assertIn("Neat.", room.feedback("ADiaz"))
        earlier = room.root / "earlier/7-new/ADiaz/1"
        self.assertIn("return 5", (earlier / "ADiaz.ipynb").read_text())
        self.assertEqual(json.loads((earlier / "marks.json").read_text())["score"], 3.5)

        # The first flag is still up.
        self.assertEqual(regrade("adiaz.ipynb", room.work_of("adiaz", "It falls.")), ["3.5", "2"])
        room.mark("ADiaz", "b-max", 3)
        room.mark("ADiaz", "written", 2)
        self.assertEqual(regrade("adiaz.ipynb", '{"cells": ['), ["5.0", "0"])
        self.assertIn("graded before still counts", room.rows["ADiaz"]["notes"])

    def test_runaway_answer_costs_only_its_own_part(self) -> None:
        room = self.room
        source = room.source
        source.cells[6:6] = [
            copy_of(cell(source, name), f"{part}{suffix}", function)
            for part, function in [("memory", "Fill"), ("processes", "Spawn"), ("disk", "Write")]
            for name, suffix in [("b-max-answer", "-answer"), ("b-max", "")]
        ]
        nbformat.write(source, room.sources / "7-new.ipynb")
        notebook = room.solved()
        for part, body in RUNAWAYS.items():
            room.answer(notebook, part, f"{body}\ntime.Sleep(time.Minute)\nSOLUTION")
        room.hand_in("greedy.ipynb", notebook)
        for sandbox in range(1 + has_sandbox()):
            room.grade("MEMORY=0.8", f"SANDBOX={sandbox}")
            self.assertEqual(room.earned("greedy"), {"b-max": 3})
            for excess in ("0.8 GB of memory", "200 processes", "500 MB"):
                self.assertIn(f"more than {excess}", room.feedback("greedy"))
            commands = [p.info["cmdline"] for p in psutil.process_iter(["cmdline"])]
            self.assertNotIn(["sleep", "271"], commands)

    def test_sandbox_hides_the_course_and_the_network(self) -> None:
        if not has_sandbox():
            self.skipTest("bubblewrap is not installed, or may not make namespaces here")
        room, listener = self.room, self.enterContext(socket.create_server(("127.0.0.1", 0)))
        probe = PROBE.format(course=room.root / "gradebook.db", port=listener.getsockname()[1])
        notebook = room.blank()
        room.answer(notebook, "b-max", probe)
        room.hand_in("curious.ipynb", notebook)
        room.grade("SANDBOX=1")
        self.assertEqual(room.earned("curious"), room.points, room.feedback("curious"))
        room.grade()
        self.assertIn("got       saw the gradebook", room.feedback("curious"))

    def test_mistakes_get_one_clear_line(self) -> None:
        where = [f"COURSE={self.room.root}", f"SOURCES={self.room.sources}"]
        for args, message in [
            (["new-assignment", "ASSIGNMENT=7-new"], "exists already"),
            (["grade", "ASSIGNMENT=6-old"], "set ASSIGNMENT to one of 7-new"),
            (["grade", "ASSIGNMENT=7-new", f"SUBMISSIONS={self.room.inbox}"], "no submission"),
            (["grades"], "run make grade first"),
        ]:
            result = make(*where, *args)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(message, result.stderr.splitlines()[0])
