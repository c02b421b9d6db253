"""Prepare a graded notebook for the page that its author will see."""

from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ClearHiddenTests, NbGraderPreprocessor

from .execution import Resources, is_test
from .markup import printed
from .records import grades_of, submitted, unmarked

SHORTEST_SECRET = 12  # characters; a shorter line, such as "}", gives nothing away


def secret_lines(before: str, after: str) -> set[str]:
    """Return the telling lines of one text that another lacks."""
    lines = {line.strip() for line in before.splitlines()}
    return {line for line in lines if len(line) >= SHORTEST_SECRET and line not in after}


class ReadRecord(NbGraderPreprocessor):  # type: ignore[misc]
    """Tell the page whom it is for, and which marks are not final."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        key = resources["nbgrader"]
        root = Path(self.config.CourseDirectory.root)
        _, record = submitted(root, key["assignment"], key["student"])
        with Gradebook(key["db_url"]) as gradebook:
            grades = grades_of(gradebook.find_submission(key["assignment"], key["student"]))
            resources.update(unmarked=unmarked(grades), stale=record.stale(grades))
        name = record.sender.name
        resources["name"] = f"{name} ({key['student']})" if name else key["student"]
        return nb, resources


class HideTests(ClearHiddenTests):  # type: ignore[misc]
    """Remove the hidden tests, and any line of them that a student's program printed."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        # Only test cells: an answer is free to contain the words that mark a hidden region.
        tests = NotebookNode(cells=list(filter(is_test, nb.cells)), metadata={})
        before = "\n".join(cell.source for cell in tests.cells)
        super().preprocess(tests, resources)
        secrets = secret_lines(before, "\n".join(cell.source for cell in tests.cells))
        for cell in nb.cells:
            lines = printed(cell).splitlines()
            cell.metadata.shown = "\n".join(x for x in lines if not any(s in x for s in secrets))
        return nb, resources
