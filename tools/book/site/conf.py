"""Sphinx's settings. docs/book.md says why the book is built this way."""

import sys
from pathlib import Path

project = html_title = "lsalab"
root_doc = "notebooks/README"
exclude_patterns = ["_build"]
# The last four are modules of tools/book.
extensions = ["myst_nb", "sphinx_copybutton", "figures", "formulas", "go_names", "search"]

nb_execution_mode = "off"
myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 6
smartquotes = False  # They would make a dash of the -- in a flag.
# Pygments has no lexer for some fenced languages, such as csv, and Go's does not know GoNB's %%.
suppress_warnings = ["misc.highlighting_failure"]

# This one file draws formulas without fetching fonts or extensions.
mathjax_path = "tex-svg-full.js"
html_static_path = ["_static", str(Path(sys.prefix, "lib/mathjax/es5", mathjax_path))]
html_css_files = ["lsalab.css"]
html_js_files = ["figures.js", "formulas.js"]
templates_path = ["_templates"]
html_additional_pages = {"index": "index.html"}
html_copy_source = html_show_copyright = html_use_index = False

# The colours of text have a contrast of 4.5 or more, which tests/test_pages.py holds.
html_theme = "furo"
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-dark"
