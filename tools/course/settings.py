"""The course folder and nbgrader's configuration for it."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import BaseConverter
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from . import ROOT
from .answers import name_of
from .execution import TIMEOUT, Resources, RunTests, runner_settings
from .feedback import FindUnmarked, HideTests
from .sandbox import SandboxedKernel

COURSE_ID = "lsalab"

# Read by nbgrader's own commands and by the marking page.
CONFIG_FILE = """\
import sys
from pathlib import Path

sys.path.insert(0, {tools!r})
from course.settings import Course

get_config().merge(Course(Path(__file__).parent, timeout={timeout}, sandbox={sandbox}).config())
"""


class ClearAnswers(stock.ClearSolutions):  # type: ignore[misc]
    """Put a stub in place of each solution, but leave the cell in which the id is typed."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if name_of(cell) != "student":
            super().preprocess_cell(cell, resources, index)
        return cell, resources


@dataclass(frozen=True)
class Course:
    """A folder in nbgrader's layout: source, release, submitted, autograded and feedback."""

    root: Path
    timeout: int = TIMEOUT
    sandbox: bool = False

    def config(self) -> Config:
        c = Config()
        c.CourseDirectory.course_id = COURSE_ID
        c.CourseDirectory.root = str(self.root)
        c.ClearSolutions.code_stub = {"go": '// YOUR CODE HERE\npanic("not implemented")'}
        c.GenerateAssignment.preprocessors = [
            ClearAnswers if step is stock.ClearSolutions else step
            for step in GenerateAssignment.preprocessors.default()
        ]
        c.RunTests.update(runner_settings(self.timeout))
        if self.sandbox:
            c.RunTests.kernel_manager_class = SandboxedKernel
        c.Autograde.autograde_preprocessors = [
            RunTests,
            stock.SaveAutoGrades,
            stock.AssignLatePenalties,
            stock.CheckCellMetadata,
        ]
        c.GenerateFeedback.preprocessors = [stock.GetGrades, FindUnmarked, HideTests]
        page = c.GenerateFeedback.HTMLExporter  # the marking page has an exporter too
        page.template_name = "report"
        page.extra_template_basedirs = [str(Path(__file__).parent / "templates")]
        return c

    def save_config(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / "nbgrader_config.py").write_text(
            CONFIG_FILE.format(
                tools=str(ROOT / "tools"), timeout=self.timeout, sandbox=self.sandbox
            )
        )

    def convert(self, step: type[BaseConverter], assignment: str, student: str = "*") -> None:
        """Run one of nbgrader's steps, replacing what it made before."""
        config = self.config()
        config.CourseDirectory.assignment_id = assignment
        config.CourseDirectory.student_id = student
        step(coursedir=CourseDirectory(config=config), config=config, force=True).start()

    def notebook(self, stage: str, assignment: str, student: str = ".") -> Path:
        return self.root / stage / student / assignment / f"{assignment}.ipynb"

    def gradebook(self) -> Gradebook:
        return Gradebook(CourseDirectory(config=self.config()).db_url, COURSE_ID)
