"""Build the static book in .build/book from executed notebooks, the manual and the Go packages."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

import go_names
from contents import FRONT, package_order, toctree, written_parts
from downloads import pack_notebooks
from links import dead_links
from notebooks import NOTEBOOKS, ROOT

HERE = Path(__file__).resolve().parent
SOURCE = ROOT / ".build/book-source"
BOOK = ROOT / ".build/book"

LINK = re.compile(r"(?<!!)\[([^\]]+)\]\(([^)#:\s]+)(#[^)\s]*)?\)")


def unlink_outside(text: str, page: Path, pages: list[Path]) -> str:
    """Turn links to files that exist, but not in the book, into their labels."""

    def replace(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(page.parent / link[2]))
        return link[1] if target.exists() and target not in pages else link[0]

    return LINK.sub(replace, text)


def stage_page(page: Path, pages: list[Path], executed: Path) -> None:
    """Copy a page to the book's source, taking a notebook from the folder executed."""
    target = SOURCE / page.relative_to(ROOT)
    target.parent.mkdir(parents=True, exist_ok=True)
    if page.suffix == ".md":
        target.write_text(unlink_outside(page.read_text(), page, pages))
        return
    notebook = nbformat.read(executed / page.relative_to(NOTEBOOKS), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = unlink_outside(cell.source, page, pages)
    nbformat.write(notebook, target)


def stage_reference() -> list[Path]:
    """Write a page for each public package, and return their paths within the source."""
    folder = SOURCE / go_names.FOLDER
    if subprocess.run(["go", "run", HERE / "reference", folder], cwd=ROOT).returncode:
        sys.exit("book: the Go packages could not be read")
    return package_order([page.relative_to(SOURCE) for page in folder.glob("*.md")])


def stage(executed: Path) -> None:
    """Gather all that the book is built from. The front page gains the table of contents."""
    shutil.rmtree(SOURCE, ignore_errors=True)
    shutil.copytree(ROOT / "docs/img", SOURCE / "docs/img")
    parts = written_parts()
    pages = [FRONT, *(page for part in parts.values() for page in part)]
    for page in pages:
        stage_page(page, pages, executed)
    with (SOURCE / FRONT.relative_to(ROOT)).open("a") as front:
        for caption, part in parts.items():
            front.write(toctree(caption, [page.relative_to(ROOT) for page in part]))
        front.write(toctree("Go packages", stage_reference()))


def sphinx(source: Path, html: Path) -> str:
    """Turn staged pages into HTML. Return Sphinx's complaints, which are empty if all is well."""
    options = ["--quiet", "--fail-on-warning", "--conf-dir", HERE / "site"]
    folders = ["--doctree-dir", html.parent / "doctrees", source, html]
    result = subprocess.run(
        [sys.executable, "-m", "sphinx", *map(str, options + folders)],
        env=os.environ | {"PYTHONPATH": str(HERE)},  # Our extensions are there.
        stderr=subprocess.PIPE,
        text=True,
    )
    if result.returncode == 0:
        return ""
    return result.stderr or f"Sphinx ended with status {result.returncode}\n"


def main() -> None:
    """Build the book. A dead link or anchor, or a Go name that is gone, fails the build."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executed", type=Path, help="the folder of notebooks with outputs")
    executed = parser.parse_args().executed
    stage(executed)
    draft = SOURCE / "_build/html"
    if complaints := sphinx(SOURCE, draft):
        sys.exit(f"{complaints}book: Sphinx found the faults above")
    pack_notebooks(executed, draft)
    if faults := dead_links(draft):
        sys.exit("\n".join(f"book: {fault}" for fault in faults))
    shutil.rmtree(BOOK, ignore_errors=True)
    draft.rename(BOOK)
    print(f"The book is at {(BOOK / 'index.html').as_uri()}")


if __name__ == "__main__":
    main()
