"""What the book holds, and in which order."""

import re
from pathlib import Path

from notebooks import NOTEBOOKS, ROOT, chapters

FRONT = NOTEBOOKS / "README.md"
README = ROOT / "README.md"
FIRST_PACKAGE = "lab"  # The only one that a notebook needs.

LISTED_PAGE = re.compile(r"\]\(docs/([^)#]+)")


def manual_order(pages: list[Path], readme: str) -> list[Path]:
    """Sort pages as the README's tables list them. Those that are not listed come last."""
    rows = [line for line in readme.splitlines() if line.startswith("|")]
    # Only a row's first link: the others are in its description.
    listed = [link[1] for row in rows if (link := LISTED_PAGE.search(row))]
    order = [*listed, *sorted(page.name for page in pages)]
    return sorted(pages, key=lambda page: order.index(page.name))


def package_order(pages: list[Path]) -> list[Path]:
    """Sort the packages' pages by name, but for the one to start with."""
    return sorted(pages, key=lambda page: (page.stem != FIRST_PACKAGE, page.stem))


def written_parts() -> dict[str, list[Path]]:
    """List, under each part's caption, the pages that are files of the checkout."""
    notebooks = chapters(NOTEBOOKS)
    return {
        "The paper": [path for path in notebooks if path.parent == NOTEBOOKS],
        "Explorations": [path for path in notebooks if path.parent != NOTEBOOKS],
        "Manual": [README, *manual_order(list(ROOT.glob("docs/*.md")), README.read_text())],
    }


def toctree(caption: str, pages: list[Path]) -> str:
    """Return the directive that puts a part in the sidebar. Paths are from the book's root."""
    entries = "".join(f"/{page.with_suffix('').as_posix()}\n" for page in pages)
    return f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{entries}```\n"
