r"""A Sphinx extension that hands each displayed formula to MathJax as JupyterLab does: unchanged.

Sphinx would put one that has a line break in a split environment, where \tag is an error.
"""

from docutils import nodes
from sphinx.application import Sphinx


def keep_as_written(_app: Sphinx, page: nodes.document) -> None:
    """Give each formula its delimiters, and tell Sphinx to add nothing."""
    for formula in page.findall(nodes.math_block):
        if not formula.get("nowrap"):
            formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
            formula["nowrap"] = True


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.connect("doctree-read", keep_as_written)
