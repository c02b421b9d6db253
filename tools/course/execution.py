"""Run a notebook on GoNB, and decide which of its tests passed."""

import re
import secrets
from tempfile import TemporaryDirectory
from typing import Any

from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution, setenv
from traitlets import Float

from .answers import name_of
from .limits import MEMORY, Watch

TIMEOUT = 120  # seconds for a cell, compilation included
MAX_TEXT = 20_000  # characters kept from the end of each stream
MAX_OUTPUTS = 20

REPORT = re.compile(r"[✓✗] [^\n]*\n(?:  [^\n]*\n){0,150}")  # as grade.Run prints it
COMPILER = re.compile(r"main\.go:\d+:\d+: ([^\n]{1,300})")
PANIC = re.compile(r"^panic: ([^\n]{1,200})", re.MULTILINE)

Resources = dict[str, Any]


def is_test(cell: NotebookNode) -> bool:
    return bool(cell.cell_type == "code" and is_grade(cell) and not is_solution(cell))


def failure(message: str) -> NotebookNode:
    output: NotebookNode = new_output("error", ename="Failed", evalue=message, traceback=[message])
    return output


def explain(outputs: list[NotebookNode]) -> str:
    """Say why a cell stopped. GoNB's own words would quote the hidden tests."""
    errors = [output for output in outputs if output.output_type == "error"]
    if any(error.ename == "CellTimeoutError" for error in errors):
        return "The cell ran out of time. Look for a loop that never ends."
    if match := COMPILER.search("\n".join(error.evalue for error in errors)):
        return f"The code does not compile: {match[1]}"
    if match := PANIC.search("".join(o.text for o in outputs if o.get("name") == "stderr")):
        return f"The code panicked: {match[1]}"
    return "The program stopped before the end of the cell."


class RunTests(Execute):  # type: ignore[misc]
    """Execute, with a test failing unless it prints a token made up for that one run.

    Stock nbgrader passes any cell that shows no error, so os.Exit(0) would earn
    full marks, and it fails any cell that writes to standard error.
    """

    memory = Float(MEMORY, help="GB for the processes of one cell").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        self.imports = "".join(cell.source for cell in nb.cells if name_of(cell) == "imports")
        for cell in filter(is_test, nb.cells):
            cell.outputs = [failure("This test was not run.")]
        record = nb.metadata.get("lsalab", {})  # see records.py
        if not record.get("execute", True):
            return nb, resources
        problem = record.get("problem", resources.get("nbgrader", {}).get("student", ""))
        with (
            TemporaryDirectory(prefix="lsalab-", ignore_cleanup_errors=True) as scratch,
            setenv(LSALAB_STUDENT=problem, LSALAB_COMPLETION="off", TMPDIR=scratch),
        ):
            try:
                super().preprocess(nb, {"metadata": {"path": scratch}})
            except DeadKernelError:
                self.log.warning("The kernel died: the remaining tests earn nothing")
        return nb, resources

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        if cell.cell_type != "code":
            return cell, resources
        source, token = cell.source, secrets.token_hex(16)
        if is_test(cell):
            # An answer may have bound one of the imported names to another package.
            cell.source = f'{self.imports}\n{source}\nfmt.Println("{token}")'
        watch = Watch(self.km.provisioner.pid, self.memory)
        try:
            with watch:
                self.execute_cell(cell, index, store_history=True)
        finally:
            cell.source = source
            cell.outputs = verdict(cell.outputs, token) if is_test(cell) else plain(cell.outputs)
            if watch.excess:
                cell.outputs = [failure(f"The cell was stopped: it {watch.excess}.")]
        return cell, resources

    def output(
        self, outs: list[NotebookNode], msg: dict[str, Any], display_id: str | None, index: int
    ) -> NotebookNode | None:
        """Record an output, in bounded memory even if the cell prints for ever."""
        content = msg["content"]
        if msg["msg_type"] == "stream":
            for out in outs:
                if out.get("name") == content["name"]:
                    out.text = (out.text + content["text"])[-MAX_TEXT:]
                    return out
        elif msg["msg_type"] != "error" and len(outs) >= MAX_OUTPUTS:
            return None
        recorded: NotebookNode | None = super().output(outs, msg, display_id, index)
        return recorded


def verdict(outputs: list[NotebookNode], token: str) -> list[NotebookNode]:
    """Reduce a test's outputs to its report, followed by an error unless it passed."""
    text = "".join(output.text for output in outputs if output.get("name") == "stdout")
    report = "".join(REPORT.findall(text)[-1:])
    shown = [new_output("stream", text=report)] if report else []
    if token in text and all(output.output_type != "error" for output in outputs):
        return shown
    if report.startswith("✗"):
        return [failure(report.rstrip())]
    return [failure(explain(outputs))]


def plain(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Keep the text and pictures of any other cell, and nothing that a browser would run."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "error":
            return [*kept, failure(explain(outputs))]
        if output.get("name") == "stdout":
            kept.append(output)
        elif data := output.get("data"):
            output.data = {kind: data[kind] for kind in ("image/png", "text/plain") if kind in data}
            kept.append(output)
    return kept


def runner_settings(timeout: int) -> dict[str, Any]:
    """Return RunTests' settings: late output from an interrupted cell must not end the run."""
    return {
        "timeout": timeout,
        "iopub_timeout": timeout,
        "raise_on_iopub_timeout": False,
        "record_timing": False,
        "startup_timeout": max(timeout, TIMEOUT),
    }
