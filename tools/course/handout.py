"""Pack what students get: the released notebooks, the library and the set-up scripts."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from . import ROOT

FOLDER = Path("lsalab-course")
SET_UP = [
    "conda-env",
    "install",
    "kernelspec.py",
    "jupyter/lab/settings/overrides.d/lsalab.json",
    "jupyter/labextensions/lsalab-anchors/package.json",
    "jupyter/labextensions/lsalab-anchors/static/anchors.js",
]
KERNEL = ["cursor", "gonb", "launch", "relay", "sweeper", "workspace"]
SELF_CHECK = ["__init__", "answers", "execution", "limits", "selfcheck"]

# Only what is named here can reach a student. The paper's notebooks, the manual and the
# library's tests stay out because they work many of the exercises.
FILES = [
    "environment.yml",
    "go.mod",
    "go.sum",
    "tools/in-env",
    ".tools/in-env",  # its former path, which an instructor's own notes may name
    *(f"tools/setup/{name}" for name in SET_UP),
    *(f"tools/kernel/{name}.py" for name in KERNEL),
    *(f"tools/course/{name}.py" for name in SELF_CHECK),
]
TEST_FOLDERS = {"testdata", "testproblem"}


def library() -> Iterator[Path]:
    for folder in ("pkg", "data"):
        for path in sorted((ROOT / folder).rglob("*")):
            parts = path.relative_to(ROOT).parts
            private = any(part in TEST_FOLDERS or part.startswith(".") for part in parts)
            if path.is_file() and not private and not path.name.endswith(("_test.go", ".ipynb")):
                yield path


def pack(notebooks: list[Path], target: Path) -> None:
    partial = target.with_suffix(".partial")
    sources = [path.relative_to(ROOT).as_posix() for path in library()]
    with ZipFile(partial, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in [*FILES, *sources]:
            archive.write(ROOT / name, FOLDER / name)
        # By this list, the student's Makefile knows what an older handout left behind.
        archive.writestr(f"{FOLDER}/.library", "\n".join(sources) + "\n")
        for name in ("Makefile", "README.md"):
            archive.write(Path(__file__).parent / "student" / name, FOLDER / name)
        for path in notebooks:
            archive.write(path, FOLDER / "assignments" / path.name)
            archive.write(path, FOLDER / ".originals" / path.name)
    partial.replace(target)
