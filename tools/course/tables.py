"""Write CSV files in which a spreadsheet takes users' text for text."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

FORMULA = re.compile(r"\s*[=+\-@]")
NUMBER_OR_DATE = re.compile(r"[\d.][\d.,:/ eE+%-]*")
PLAIN_NUMBER = re.compile(r"[1-9]\d{0,10}")  # a spreadsheet shows it as typed


def as_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run or alter, such as =1 or 007."""
    altered = NUMBER_OR_DATE.fullmatch(text) and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if altered or FORMULA.match(text) else text


def write(path: Path, header: list[str], rows: Sequence[Mapping[str, str | float]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        for row in rows:
            cells = [row.get(heading, "") for heading in header]
            writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return path
