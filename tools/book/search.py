"""A Sphinx extension that writes the text of each section and Go name, for search.js.

Sphinx's own search ranks whole pages, drops the 7 of "Theorem 7", and fetches pages for its
excerpts, which a browser forbids on disk. A script can be loaded from anywhere.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx

import go_names


class Entry(NamedTuple):
    """Something that a search can find. Its kind is a key of KIND_POINTS in search.js."""

    kind: str
    url: str
    page: str
    title: str
    text: str


def plain(node: nodes.Node) -> str:
    r"""Return a node's running text, without its subsections. Formulas are in \( \)."""
    match node:
        case nodes.section() | nodes.image() | nodes.math_block():
            return ""
        case nodes.math():
            return rf"\({node.astext()}\)"
        case nodes.raw():
            return BeautifulSoup(node.astext(), "html.parser").get_text(" ")
        case nodes.Text():
            return node.astext()
    separator = "" if isinstance(node, nodes.TextElement) else " "
    return separator.join(map(plain, node.children))


def sections(docname: str, page: nodes.document) -> Iterator[Entry]:
    """Yield a page's sections. The first, under the page's title, stands for the page."""
    kind = "term" if docname == "docs/glossary" else "section"
    if docname.startswith("notebooks/"):
        kind = "chapter"
    page_title = ""
    for section in page.findall(nodes.section):
        title, *body = map(plain, section.children)
        anchor = f"#{section['ids'][0]}" if page_title else ""
        yield Entry(kind, f"{docname}.html{anchor}", page_title, title, " ".join(body))
        page_title = page_title or title


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    entries: list[Entry] = []

    def collect(_app: Sphinx, page: nodes.document, docname: str) -> None:
        if not docname.startswith(f"{go_names.FOLDER}/"):
            entries.extend(sections(docname, page))

    def write(_app: Sphinx, _failure: Exception | None) -> None:
        for title, name in go_names.names(Path(app.srcdir)).items():
            entries.append(Entry("go", name.url, "", title, name.doc))
        rows = [entry._asdict() | {"text": " ".join(entry.text.split())} for entry in entries]
        script = f"const ENTRIES = {json.dumps(rows, ensure_ascii=False)};\n"
        Path(app.outdir, "searchindex.js").write_text(script)  # In place of Sphinx's.

    app.connect("doctree-resolved", collect)
    app.connect("build-finished", write)
