"""The order of the pages, and the faults that stop a build."""

import tempfile
import unittest
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from build import sphinx
from contents import manual_order
from links import dead_links


class BuildTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    def test_the_manual_is_in_the_order_of_the_readme(self) -> None:
        readme = "[c](docs/c.md)\n| [z](docs/z.md#top) | [a](docs/a.md) |\n| [b](docs/b.md) |"
        pages = manual_order([Path(f"docs/{name}.md") for name in "cbaz"], readme)
        self.assertEqual([page.stem for page in pages], list("zbac"))

    def test_dead_anchors_and_go_names_are_reported(self) -> None:
        links = "# Notebook\n\n[a](README.md#tdλ-exactly) [b](README.md#no-such-heading)"
        notebook = new_notebook(cells=[new_markdown_cell(links)])
        front = "# Front\n\n`lsa.New` `lsa.Gone`\n\n## TD(λ), exactly\n\n```{toctree}\na\n```"
        self.write(
            {
                "notebooks/README.md": front,
                "notebooks/a.ipynb": nbformat.writes(notebook),
                "reference/names.json": '[{"name": "lsa.New", "url": "lsa.html#New", "doc": ""}]',
            }
        )
        first, second = sphinx(self.folder, self.folder / "_build/html").splitlines()
        self.assertIn("lsa.Gone", first)
        self.assertIn("no-such-heading", second)

    def test_dead_links_in_html_are_reported(self) -> None:
        addresses = [
            "#here",
            "#gone",
            "b/b.html#%CE%BB",
            "b/b.html#here",
            "c.html",
            "https://a.b/#c",
        ]
        page = "".join(f'<a href="{address}"></a>' for address in addresses)
        self.write({"a.html": f'<p id="here">{page}', "b/b.html": '<a id="λ" href="../a.html">'})
        dead = ["#gone", "b/b.html#here", "c.html"]
        self.assertEqual(dead_links(self.folder), [f"a.html: {a} leads nowhere" for a in dead])
