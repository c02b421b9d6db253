"""Pack each notebook for its download link.

A page that is opened from disk cannot make the browser save a file that the browser can show,
such as a notebook's JSON. A ZIP is always saved, and has room for the data.
"""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from notebooks import NOTEBOOKS, ROOT, chapters


def pack_notebooks(executed: Path, book: Path) -> None:
    """Write NAME.zip beside each notebook's page, laid out like the checkout, with all of data/."""
    data = [p for p in sorted((ROOT / "data").rglob("*")) if p.is_file() and p.suffix != ".go"]
    for notebook in chapters(NOTEBOOKS):
        place = notebook.relative_to(ROOT)
        folder = Path(notebook.stem)
        target = book / place.with_suffix(".zip")
        with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(executed / notebook.relative_to(NOTEBOOKS), folder / place)
            for file in data:
                archive.write(file, folder / file.relative_to(ROOT))
