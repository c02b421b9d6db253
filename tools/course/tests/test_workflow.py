"""An instructor's term in small, on a new assignment from the template."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from .. import ROOT
from ..settings import Course
from .classroom import Classroom, cell, make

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


def has_sandbox() -> bool:
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(command, check=False).returncode == 0


def marking_page(course: Path, submission: str) -> str:
    """Start `make mark`, and fetch the page on which a submission is marked."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    flags = f"--no-browser --ip=127.0.0.1 --port={port} --IdentityProvider.token=test"
    command = ["make", "-s", "--old-file=setup", "mark", f"COURSE={course}", f"LAB_FLAGS={flags}"]
    with subprocess.Popen(
        command, cwd=ROOT, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            assert server.stderr and any("is running at" in line for line in server.stderr)
            connection = HTTPConnection("127.0.0.1", port, timeout=120)
            for _ in range(600):  # Jupyter announces its address before it listens.
                with suppress(ConnectionRefusedError):
                    connection.connect()
                    break
                time.sleep(0.1)
            connection.request("GET", f"/formgrader/submissions/{submission}/?token=test")
            with closing(connection):
                return connection.getresponse().read().decode()
        finally:
            os.killpg(server.pid, signal.SIGTERM)


class Workflow(TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(TemporaryDirectory()))
        self.room = Classroom(folder / "my course", "6-new", folder / "my sources")
        self.room.run("new-assignment")

    def test_batch_survives_broken_files_and_regrading_keeps_manual_marks(self) -> None:
        room = self.room
        notebook = room.solved()
        cell(notebook, "student").source = 'const student = "Ada"'
        cell(notebook, "written").source = "Since $a<b$, <script>alert(1)</script>"
        cell(notebook, "b-max-answer").source += "\n%env LSALAB_STUDENT ada"
        room.hand_in("ada.ipynb", notebook)
        room.hand_in("007.ipynb", notebook)
        (room.inbox / "=1+1.ipynb").write_text('{"cells": [')
        (room.inbox / "Zoë, R").mkdir()
        room.grade()

        self.assertEqual(list(room.rows), ["'007", "'=1+1", "Zoë, R", "ada"])
        self.assertEqual([float(row["score"]) for row in room.rows.values()], [3, 0, 0, 3])
        self.assertIn("cannot be read as a notebook", room.feedback("=1+1"))
        self.assertIn("no notebook was found", room.rows["Zoë, R"]["notes"])
        self.assertNotIn("<script>alert", room.page("ada"))

        # Both typed the same id, but each is graded on the problem of their submission's.
        ada, other = (re.findall(r"b_max = \S+", room.feedback(s))[-1] for s in ("ada", "007"))
        self.assertNotEqual(ada, other)
        self.assertEqual(room.rows["ada"]["notes"], "")
        self.assertIn("the id typed", room.rows["'007"]["notes"])

        with Course(room.root).gradebook() as gradebook:
            gradebook.find_grade("written", room.name, room.name, "ada").manual_score = 1.5
            gradebook.find_comment("written", room.name, room.name, "ada").manual_comment = "Neat."
            gradebook.db.commit()
            submission = gradebook.find_submission_notebook(room.name, room.name, "ada").id
        self.assertIn('class="score tabbable" id="written"', marking_page(room.root, submission))
        shutil.rmtree(room.inbox)
        room.answer(notebook, "b-max", "return 5")
        room.hand_in("ada.ipynb", notebook)
        room.grade()
        self.assertEqual([room.rows["ada"][key] for key in ("score", "unmarked")], ["1.5", "0"])
        self.assertIn("Neat.", room.feedback("ada"))
        self.assertEqual(room.earned("'007"), room.points)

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
            (["new-assignment", "ASSIGNMENT=6-new"], "exists already"),
            (["grade", "ASSIGNMENT=6-old"], "set ASSIGNMENT to one of 6-new"),
            (["grade", "ASSIGNMENT=6-new", f"SUBMISSIONS={self.room.inbox}"], "no submission"),
            (["grades"], "run make grade first"),
        ]:
            result = make(*where, *args)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(message, result.stderr.splitlines()[0])
