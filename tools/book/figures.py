"""A Sphinx extension that gives each figure its alt text and its size."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.images import get_image_size

DENSITY = 2  # Figures are drawn with two pixels for each one shown.


def describe(_app: Sphinx, page: nodes.document) -> None:
    """Make the plain-text twin of a cell's picture its alt text."""
    for output in page.findall(nodes.container):
        if output.get("nb_element") != "mime_bundle":
            continue
        forms = {form["mime_type"]: form for form in output.findall(nodes.container, False)}
        if twin := forms.get("text/plain"):
            for image in output.findall(nodes.image):
                image["alt"] = " ".join(twin.astext().split())


def measure(app: Sphinx, page: nodes.document) -> None:
    """Give each picture a width. Sphinx then links it to its file, which figures.js shows."""
    for image in page.findall(nodes.image):
        file = Path(app.srcdir, image["uri"])
        if file.is_file() and (size := get_image_size(file)):
            image["width"] = f"{size[0] // DENSITY}px"


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.connect("doctree-read", describe)
    app.connect("doctree-read", measure, priority=600)  # After Sphinx has found the files.
