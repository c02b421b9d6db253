"""Check the links of the finished pages. Sphinx sees only those that are written in Markdown."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def dead_links(book: Path) -> list[str]:
    """Describe each link within the book whose file or anchor is missing."""
    pages = {
        path: BeautifulSoup(path.read_text(), "html.parser")
        for path in sorted(book.resolve().rglob("*.html"))
    }
    anchors = {path: {tag["id"] for tag in page.find_all(id=True)} for path, page in pages.items()}
    faults = []
    for path, page in pages.items():
        for address in sorted({str(link["href"]) for link in page.find_all("a", href=True)}):
            url = urlsplit(address)
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchor = unquote(url.fragment)
            if not target.is_file() or (anchor and anchor not in anchors.get(target, ())):
                faults.append(f"{path.relative_to(book.resolve())}: {address} leads nowhere")
    return faults
