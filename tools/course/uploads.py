"""Find each student's notebooks in a folder or a zip. Archives are read, and never unpacked."""

import re
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from . import CourseError
from .handout import FOLDER
from .platforms import Sender, fold, recognise

MB = 1_000_000
MAX_NOTEBOOK = 50 * MB  # a notebook full of figures has a few
MAX_UPLOAD = 200 * MB  # for a student's zip, and for their notebooks together
MAX_NOTEBOOKS = 50  # a whole course folder has about ten

NOTEBOOK = re.compile(r"\.ipynb.*", re.IGNORECASE)  # some browsers save it as .ipynb.json
ZIP = re.compile(r"\.zip$", re.IGNORECASE)
# What zipfile raises on an archive that is cut short, damaged or encrypted.
DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)


@dataclass(frozen=True)
class Entry:
    """A file or a folder, on the disk or in an archive."""

    parts: tuple[str, ...]
    size: int = 0
    modified: float = 0
    open: Callable[[], IO[bytes]] | None = None  # None for a folder

    @property
    def name(self) -> str:
        return self.parts[-1]

    def is_a(self, kind: re.Pattern[str]) -> bool:
        return bool(self.open and kind.search(self.name))

    def read(self) -> bytes:
        assert self.open
        if self.size > MAX_NOTEBOOK:
            raise CourseError(f"{self.name} is larger than {MAX_NOTEBOOK // MB} MB")
        try:
            with self.open() as file:
                return file.read(self.size)  # and no more, whatever an archive holds
        except DAMAGE as error:
            raise CourseError(f"{self.name} cannot be read: it is damaged or locked") from error


@dataclass(frozen=True)
class Upload:
    """A file or folder at the top of the download, with all that is in it."""

    sender: Sender
    entries: list[Entry]

    def notebooks(self, opened: ExitStack) -> list[Entry]:
        """Return its notebooks, those in a zip too. A zip within that zip stays shut."""
        entries = list(self.entries)
        for archive in (entry for entry in self.entries if entry.is_a(ZIP)):
            if archive.size > MAX_UPLOAD:
                raise CourseError(f"{archive.name} is larger than {MAX_UPLOAD // MB} MB")
            entries += in_zip(archive, opened)
        notebooks = [entry for entry in entries if entry.is_a(NOTEBOOK)]
        size = sum(entry.size for entry in notebooks if entry.size <= MAX_NOTEBOOK)
        if len(notebooks) > MAX_NOTEBOOKS or size > MAX_UPLOAD:
            limit = f"{MAX_NOTEBOOKS} notebooks or {MAX_UPLOAD // MB} MB of them"
            raise CourseError(f"{self.entries[0].parts[0]} holds more than {limit}")
        return notebooks


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def on_disk(path: Path, root: Path) -> Entry:
    parts = path.relative_to(root).parts
    if not path.is_file():
        return Entry(parts)
    return Entry(parts, path.stat().st_size, path.stat().st_mtime, lambda: path.open("rb"))


def in_folder(root: Path) -> Iterator[Entry]:
    for path in sorted(root.iterdir()):
        if is_hidden(path.name):
            continue
        yield on_disk(path, root)
        for folder, folders, files in path.walk():
            folders[:] = sorted(name for name in folders if not is_hidden(name))
            yield from (on_disk(folder / f, root) for f in sorted(files) if not is_hidden(f))


def open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others expand without a bound
        raise CourseError(f"{member.filename} is compressed in an unusual way: zip it plainly")
    return archive.open(member)


def in_zip(entry: Entry, opened: ExitStack) -> list[Entry]:
    assert entry.open
    try:
        archive = opened.enter_context(ZipFile(opened.enter_context(entry.open())))
    except DAMAGE as error:
        raise CourseError(f"{entry.name} cannot be read as a zip: it may be cut short") from error
    entries = []
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        path = member.filename.replace("\\", "/")  # as some programs on Windows write it
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and not any(map(is_hidden, parts)):
            opener = None if path.endswith("/") else partial(open_member, archive, member)
            modified = time.mktime((*member.date_time, 0, 0, -1))
            entries.append(Entry(parts, member.file_size, modified, opener))
    return entries


def by_top_name(entries: list[Entry]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.parts[0]].append(entry)
    return groups


def inside(group: list[Entry], opened: ExitStack) -> list[Entry]:
    """Return what is in one folder or zip at the top."""
    if len(group[0].parts) == 1 and group[0].is_a(ZIP):
        return in_zip(group[0], opened)
    return [replace(entry, parts=entry.parts[1:]) for entry in group if entry.parts[1:]]


def count_senders(group: list[Entry]) -> int:
    """Count the students whom a platform has named inside one folder or zip."""
    with ExitStack() as opened, suppress(CourseError):
        senders = map(recognise, by_top_name(inside(group, opened)))
        return len({sender.id for sender in senders if sender})
    return 0


def holds_own_work(entries: list[Entry], assignment: str) -> bool:
    """Tell whether the names at the top are those of the handout, and not those of students."""
    return any(entry.parts[0] in (f"{assignment}.ipynb", FOLDER.name) for entry in entries)


def listing(path: Path, assignment: str, opened: ExitStack) -> list[Entry]:
    """Return the entries of SUBMISSIONS, with a student's file or folder at the top of each."""
    if not path.exists():
        raise CourseError(f"{path} does not exist")
    whole = on_disk(path, path.parent)
    if path.is_dir():
        return list(in_folder(path))
    if recognise(path.name) or whole.is_a(NOTEBOOK):
        return [whole]
    entries = in_zip(whole, opened)
    if holds_own_work(entries, assignment):
        raise CourseError(f"{path} is one student's work: put it into a folder, as ID.zip")
    # Zipping a folder of submissions puts that folder at the top.
    tops = list(by_top_name(entries))
    if len(tops) == 1 and not recognise(tops[0]) and any(entry.parts[1:] for entry in entries):
        within = inside(entries, opened)
        return entries if holds_own_work(within, assignment) else within
    return entries


def gather(path: Path, assignment: str, opened: ExitStack) -> list[list[Upload]]:
    """Return the uploads of each student. They can be read until `opened` is closed."""
    groups = by_top_name(listing(path, assignment, opened))
    tops: list[tuple[str, list[Entry]]] = []
    for name, group in groups.items():
        # A platform's download may lie in the folder, unpacked or not. But one name of that form
        # in one of several folders is more likely a student's own choice.
        if not recognise(name) and count_senders(group) >= min(2, len(groups)):
            tops += by_top_name(inside(group, opened)).items()
        else:
            tops.append((name, group))

    students = defaultdict(list)
    for name, group in tops:
        is_folder = len(group[0].parts) > 1 or not group[0].open
        student = name if is_folder else ZIP.sub("", NOTEBOOK.sub("", name))
        sender = recognise(name)
        if not sender and not is_folder and student == name:
            print(f"{name}: ignored, as it is not a notebook, a zip or a folder")
            continue
        sender = sender or Sender(student)
        students[fold(sender.id)].append(Upload(sender, group))
    if not students:
        expected = "the download of Canvas or Moodle, ID.ipynb, ID.zip or ID/"
        raise CourseError(f"{path} holds no submission: expected {expected}")
    return list(students.values())
