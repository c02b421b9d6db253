"""Prepare a graded notebook for the page that its author will see."""

from nbformat import NotebookNode
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.preprocessors import ClearHiddenTests, NbGraderPreprocessor

from .execution import Resources, is_test

SHORTEST_SECRET = 12  # characters; a shorter line, such as "}", gives nothing away


def secret_lines(before: str, after: str) -> set[str]:
    """Return the telling lines of one text that another lacks."""
    lines = {line.strip() for line in before.splitlines()}
    return {line for line in lines if len(line) >= SHORTEST_SECRET and line not in after}


def unmarked(notebook: SubmittedNotebook) -> set[str]:
    """Return the parts that wait for a marker. nbgrader's own flag is raised by any regrade."""
    return {g.name for g in notebook.grades if g.auto_score is None and g.manual_score is None}


class FindUnmarked(NbGraderPreprocessor):  # type: ignore[misc]
    """Tell the page which parts have no mark yet, so that it does not show them as 0."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        key = resources["nbgrader"]
        with Gradebook(key["db_url"]) as gradebook:
            resources["unmarked"] = unmarked(
                gradebook.find_submission_notebook(
                    key["notebook"], key["assignment"], key["student"]
                )
            )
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
            texts = [
                output.get("text") or output.get("evalue") or output.data.get("text/plain", "")
                for output in cell.get("outputs", [])
                if "image/png" not in output.get("data", {})
            ]
            lines = "\n".join(texts).splitlines()
            cell.metadata.shown = "\n".join(x for x in lines if not any(s in x for s in secrets))
        return nb, resources
