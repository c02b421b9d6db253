"""The course folder and nbgrader's configuration for it."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import BaseConverter
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from . import ROOT
from .answers import ATTACHMENT, name_of
from .execution import TIMEOUT, Resources, RunTests, runner_settings
from .feedback import HideTests, ReadRecord
from .limits import MEMORY
from .markup import FILTERS
from .sandbox import SandboxedKernel

COURSE_ID = "lsalab"
TEMPLATES = Path(__file__).parent / "templates"

# Read by nbgrader's own commands and by the marking page.
CONFIG_FILE = """\
import sys
from pathlib import Path

sys.path.insert(0, {tools!r})
from course.settings import Course

course = Course(Path(__file__).parent, timeout={timeout}, sandbox={sandbox}, memory={memory})
get_config().merge(course.config())
"""


class ClearAnswers(stock.ClearSolutions):  # type: ignore[misc]
    """Put a stub in place of each solution, but leave the cell in which the id is typed."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if name_of(cell) != "student":
            super().preprocess_cell(cell, resources, index)
        return cell, resources


class ClearPictures(stock.NbGraderPreprocessor):  # type: ignore[misc]
    """Drop the pasted pictures that only a solution showed."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, _: int
    ) -> tuple[NotebookNode, Resources]:
        shown = {unquote(name) for name in ATTACHMENT.findall(cell.source)}
        pictures = cell.pop("attachments", {})
        if kept := {name: data for name, data in pictures.items() if unquote(name) in shown}:
            cell.attachments = kept
        return cell, resources


@dataclass(frozen=True)
class Course:
    """A folder in nbgrader's layout: source, release, submitted, autograded and feedback."""

    root: Path
    timeout: int = TIMEOUT
    sandbox: bool = False
    memory: float = MEMORY

    def config(self) -> Config:
        c = Config()
        c.CourseDirectory.course_id = COURSE_ID
        c.CourseDirectory.root = str(self.root)
        c.ClearSolutions.code_stub = {"go": '// YOUR CODE HERE\npanic("not implemented")'}
        c.GenerateAssignment.preprocessors = [
            ClearAnswers if step is stock.ClearSolutions else step
            for step in GenerateAssignment.preprocessors.default()
        ] + [ClearPictures]
        c.ClearMarkScheme.check_attachment_leakage = False  # ClearPictures sees to it
        c.RunTests.update(runner_settings(self.timeout), memory=self.memory)
        if self.sandbox:
            c.RunTests.kernel_manager_class = SandboxedKernel
        c.Autograde.autograde_preprocessors = [
            RunTests,
            stock.SaveAutoGrades,
            stock.AssignLatePenalties,
            stock.CheckCellMetadata,
        ]
        c.GenerateFeedback.preprocessors = [stock.GetGrades, ReadRecord, HideTests]
        c.HTMLExporter.filters = FILTERS
        c.HTMLExporter.extra_template_paths = [str(TEMPLATES)]
        c.HTMLExporter.template_file = "marking.html.j2"
        c.GenerateFeedback.HTMLExporter.extra_template_paths = [str(TEMPLATES)]
        c.GenerateFeedback.HTMLExporter.template_file = "feedback.html.j2"
        return c

    def save_config(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        text = CONFIG_FILE.format(tools=str(ROOT / "tools"), **vars(self))
        (self.root / "nbgrader_config.py").write_text(text)

    def convert(self, step: type[BaseConverter], assignment: str, student: str = "*") -> None:
        """Run one of nbgrader's steps, replacing what it made before."""
        config = self.config()
        config.CourseDirectory.assignment_id = assignment
        config.CourseDirectory.student_id = student
        step(coursedir=CourseDirectory(config=config), config=config, force=True).start()

    def notebook(self, stage: str, assignment: str, student: str = ".") -> Path:
        return self.root / stage / student / assignment / f"{assignment}.ipynb"

    def roster(self, assignment: str) -> Path:
        return self.root / "rosters" / f"{assignment}.json"

    def gradebook(self) -> Gradebook:
        return Gradebook(CourseDirectory(config=self.config()).db_url, COURSE_ID)
