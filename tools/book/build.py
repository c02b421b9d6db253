"""Build the static book in .build/book from executed notebooks, the manual and `go doc`."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import yaml

from notebooks import NOTEBOOKS, ROOT, chapters

SOURCE = ROOT / ".build/book-source"
BOOK = ROOT / ".build/book"
FRONT = NOTEBOOKS / "README.md"
MATHJAX = Path(sys.prefix) / "lib/mathjax/es5/tex-svg-full.js"

LINK = re.compile(r"(?<!!)\[([^\]]+)\]\(([^)#:\s]+)(#[^)\s]*)?\)")
GO_NAME = re.compile(r"`([a-z]+)\.([A-Z][\w.]*)`")


def go_doc(*args: str) -> str:
    """Return what `go doc` says, or stop the build if it knows no such name."""
    result = subprocess.run(["go", "doc", *args], cwd=ROOT, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"book: go doc {' '.join(args)} failed")
    return result.stdout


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
    """Write a page for each public package, and return their paths as if in the checkout."""
    (SOURCE / "reference").mkdir()
    pages = []
    for overview in sorted(ROOT.glob("pkg/*/doc.go")):
        name = overview.parent.name
        text = go_doc("-all", f"./pkg/{name}")
        (SOURCE / f"reference/{name}.md").write_text(f"# {name}\n\n````text\n{text}````\n")
        pages.append(ROOT / f"reference/{name}.md")
    return pages


def stage(executed: Path) -> None:
    """Gather all that the book is built from."""
    shutil.rmtree(SOURCE, ignore_errors=True)
    shutil.copytree(Path(__file__).parent / "site", SOURCE)
    shutil.copytree(ROOT / "docs/img", SOURCE / "docs/img")
    parts = {
        "The paper": [p for p in chapters(NOTEBOOKS) if p.parent == NOTEBOOKS],
        "Explorations": [p for p in chapters(NOTEBOOKS) if p.parent != NOTEBOOKS],
        "Manual": [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))],
    }
    pages = [FRONT, *(page for part in parts.values() for page in part)]
    for page in pages:
        stage_page(page, pages, executed)
    parts["Go packages"] = stage_reference()
    contents = {
        "format": "jb-book",
        "root": str(FRONT.relative_to(ROOT)),
        "parts": [
            {"caption": caption, "chapters": [{"file": str(p.relative_to(ROOT))} for p in part]}
            for caption, part in parts.items()
            if part
        ],
    }
    (SOURCE / "_toc.yml").write_text(yaml.safe_dump(contents))


def main() -> None:
    """Build the book. A dead link or anchor, or a Go name that is gone, fails the build."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executed", type=Path, help="the folder of notebooks with outputs")
    stage(parser.parse_args().executed)
    for package, name in sorted(set(GO_NAME.findall(FRONT.read_text()))):
        go_doc("-c", f"./pkg/{package}", name)
    build = ["jupyter-book", "build", "--quiet", "--warningiserror", "--keep-going", str(SOURCE)]
    if subprocess.run(build, stdout=subprocess.DEVNULL).returncode:
        sys.exit("book: Sphinx found the faults above")
    shutil.rmtree(BOOK, ignore_errors=True)
    (SOURCE / "_build/html").rename(BOOK)
    # Not before the build, or every page would load it twice.
    shutil.copy(MATHJAX, BOOK / "_static")
    print(f"The book is at {(BOOK / 'index.html').as_uri()}")


if __name__ == "__main__":
    main()
