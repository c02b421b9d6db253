"""Turn Markdown into HTML that needs no script and no network: its formulas become MathML."""

import re
import subprocess
from html import escape

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from .answers import with_pictures

MAX_TEXT = 50_000  # characters, or some 15 pages; the parser is slow on some longer texts
PANDOC_SECONDS = 60  # a page takes a tenth of a second

PICTURE = r"data:image/[\w+.-]+;base64,[\w+/=]+"
IMG_TAG = re.compile(rf"""<img\s[^<>]{{0,300}}?src=["']({PICTURE})["'][^<>]{{0,300}}>""", re.I)
HARMLESS_TAG = re.compile(r"<(br ?/?|/?su[bp])>", re.IGNORECASE)
FORMULA = re.compile(r'<span class="math">([^<]*)</span>')


class Renderer(IPythonRenderer):
    """Markdown as Jupyter reads it, with the formulas marked for `typeset`."""

    def inline_math(self, body: str) -> str:
        return rf'<span class="math">\({escape(body)}\)</span>'

    def block_math(self, body: str) -> str:
        return rf'<span class="math">\[{escape(body)}\]</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def inline_html(self, html: str) -> str:
        return html if HARMLESS_TAG.fullmatch(html) else super().inline_html(html)

    def block_mermaidjs(self, code: str) -> str:
        return self.block_code(code)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if re.fullmatch(PICTURE, url):
            return f'<img alt="A pasted picture" src="{url}">'
        return f"<em>[The picture {escape(url[:100])} is not in the notebook.]</em>"


def markdown(text: str, *, trusted: bool = False) -> str:
    """Render a student's or a marker's text, in which HTML stays text unless it is trusted."""
    renderer = Renderer(
        escape=not trusted, allow_harmful_protocols=False, exclude_anchor_links=True
    )
    text = IMG_TAG.sub(r"![](\1)", text)
    words = re.sub(PICTURE, "", text)
    try:
        if len(words) <= MAX_TEXT:
            return MarkdownWithMath(renderer).render(text)
    except RecursionError:
        pass
    return f"<pre>{escape(words)}</pre>"


def instructors(cell: NotebookNode) -> str:
    return markdown(with_pictures(cell.source, cell), trusted=True)


def printed(cell: NotebookNode) -> str:
    """Return the text of a cell's outputs, apart from its figures."""
    texts = [
        output.get("text") or output.get("evalue") or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})
    ]
    return "\n".join(text.rstrip("\n") for text in texts if text.strip())


def pandoc(text: str, *options: str) -> str:
    command = ["pandoc", "--sandbox", "--quiet", "--wrap=none", *options]
    return subprocess.check_output(command, input=text, encoding="utf-8", timeout=PANDOC_SECONDS)


def typeset(page: str) -> str:
    """Draw all of a page's formulas in one call of pandoc. One that it cannot read stays TeX."""
    formulas = list(dict.fromkeys(FORMULA.findall(page)))
    if not formulas:
        return page
    text = "<hr>".join(f"<p>{formula}</p>" for formula in formulas)
    text = re.sub(r"\{\\(rm|bf|cal)\b", r"\\math\1{", text)  # old forms that pandoc lacks
    try:
        html = pandoc(
            text, "--from=html+tex_math_single_backslash", "--to=html", "--math-method=mathml"
        )
    except subprocess.SubprocessError:
        return page
    parts = [part.strip().removeprefix("<p>").removesuffix("</p>") for part in html.split("<hr />")]
    drawn = dict(zip(formulas, parts, strict=True))
    return FORMULA.sub(lambda formula: drawn[formula[1]], page)


def as_notebook(page: str) -> str:
    """Return a page as a notebook of Markdown, for a platform that takes back only a notebook."""
    page = re.sub(r"(<pre[^>]*>)", r"\1<code>", page).replace("</pre>", "</code></pre>")
    return pandoc(page, "--from=html-native_divs-native_spans", "--to=ipynb")


FILTERS = {"markdown": markdown, "instructors": instructors, "printed": printed, "typeset": typeset}
