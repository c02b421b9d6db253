"""A Sphinx extension that gives Go names their anchors, and links `pkg.Name` to them."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

FOLDER = "reference"

# A name, perhaps as a pointer, a slice, a call or a literal.
MENTION = re.compile(r"[*&\[\]]*([a-z]+(?:\.[A-Z]\w*)+)(?:[({].*)?")


class Name(NamedTuple):
    """A package or an exported name. Its address is from the book's root."""

    url: str
    doc: str


@cache
def names(source: Path) -> dict[str, Name]:
    """Read the list that the Go program in reference/ has written."""
    rows = json.loads((source / FOLDER / "names.json").read_text())
    return {row["name"]: Name(f"{FOLDER}/{row['url']}", row["doc"]) for row in rows}


def anchor(app: Sphinx, page: nodes.document) -> None:
    """On a package's page, make a heading in code font its own anchor, capitals and dots kept."""
    if not app.env.docname.startswith(f"{FOLDER}/"):
        return
    for section in page.findall(nodes.section):
        if name := section.children[0].next_node(nodes.literal):
            section["ids"] = [name.astext()]


def link(app: Sphinx, page: nodes.document, docname: str) -> None:
    """Link each mention of a name. The front page is an index, so there it must exist."""
    known = names(Path(app.srcdir))
    for code in list(page.findall(nodes.literal)):
        mention = MENTION.fullmatch(code.astext())
        if not mention or not can_link(code):
            continue
        if name := known.get(mention[1]):
            address = "../" * docname.count("/") + name.url
            code.replace_self(
                nodes.reference("", "", code.deepcopy(), refuri=address, internal=True)
            )
        elif docname == app.config.root_doc:
            logging.getLogger(__name__).warning(f"there is no Go name {mention[1]}", location=code)


def can_link(node: nodes.Element) -> bool:
    """Tell whether a node is outside every link and heading."""
    if isinstance(node, nodes.reference | nodes.title):
        return False
    return node.parent is None or can_link(node.parent)


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.connect("doctree-read", anchor, priority=400)  # Before Sphinx lists the sections.
    app.connect("doctree-resolved", link)
