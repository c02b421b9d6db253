"""Execute notebooks on the Go kernel and store outputs that are the same bytes on every run."""

import argparse
import base64
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = ROOT / "notebooks"
CELL_SECONDS = 900
AT_ONCE = 2


def chapters(folder: Path) -> list[Path]:
    """List the book's notebooks in reading order. Assignments have their own runner."""
    return [*sorted(folder.glob("*.ipynb")), *sorted(folder.glob("explore/*.ipynb"))]


def execute(path: Path) -> NotebookNode:
    """Run a notebook in its own folder, and drop the blanks that progress bars leave."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata.pop("execution", None)
            cell.outputs = [o for o in cell.outputs if "data" not in o or any(o.data.values())]
    return notebook


def export_figures(notebook: NotebookNode) -> None:
    """Write the figure of each cell whose metadata has {"export": NAME} to docs/img/NAME."""
    for cell in notebook.cells:
        if name := cell.metadata.get("export"):
            (png,) = (o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {}))
            (ROOT / "docs/img" / Path(name).name).write_bytes(base64.b64decode(png))


def run(path: Path, out: Path | None) -> bool:
    """Execute one notebook, store it in place or under out, and report whether it passed."""
    start = time.monotonic()
    try:
        notebook = execute(path)
    except (CellExecutionError, CellTimeoutError) as error:
        print(f"FAIL {path.name}\n{error}", file=sys.stderr, flush=True)
        return False
    target = out / path.relative_to(NOTEBOOKS) if out else path
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(".partial")
    nbformat.write(notebook, draft)
    draft.replace(target)
    if not out:
        export_figures(notebook)
    print(f"ok   {path.name} ({time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> int:
    """Execute the notebooks named on the command line, or all of them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", nargs="*", type=Path, help="default: all but the assignments")
    parser.add_argument("--out", type=Path, help="write to this folder, not in place")
    args = parser.parse_args()
    paths = [path.resolve() for path in args.notebook] or chapters(NOTEBOOKS)
    for path in paths:
        if not path.is_file():
            parser.error(f"there is no notebook {path}")
    with ProcessPoolExecutor(AT_ONCE) as pool:
        passed = list(pool.map(partial(run, out=args.out), paths))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
