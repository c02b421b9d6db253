"""A release archive works alone, and has what its manual names or says where that is."""

import os
import re
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

ROOT = Path(__file__).resolve().parents[3]
SLURM_SCRIPT = "tools/slurm/sweep.sbatch"

LINK = re.compile(r"\]\(([^)#:\s]+)[^):]*\)")
WORD = re.compile(r"[\w.][\w./-]*[\w/]")
CODE = re.compile(r"`([^`]+)`")
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)  # Go's `f[T](x)` is no link
LEFT_OUT = re.compile(r"Only a checkout has (.*?)\n\n", re.DOTALL)  # in README.md


def output(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def named_paths(text: str) -> set[Path]:
    """Return the words of a page that are paths in the checkout. A bare `data` is only a word."""
    files = {Path(name) for name in output("git", "ls-files").splitlines()}
    paths = {Path(word) for word in WORD.findall(text) if "/" in word or "." in word}
    return paths & files.union(*(file.parents for file in files))


class Archive(TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        dist = Path(cls.enterClassContext(TemporaryDirectory()))
        platform = "-".join(output("go", "env", "GOHOSTOS", "GOHOSTARCH").split())
        output("tools/release/pack", "v0.0.0", dist, platform)
        with tarfile.open(dist / f"lsalab-v0.0.0-{platform}.tar.gz") as archive:
            archive.extractall(dist, filter="data")
        cls.folder = dist / f"lsalab-v0.0.0-{platform}"

    def test_slurm_script_runs_the_program_on_the_data(self) -> None:
        sweep = "data/problems/appendix-e.json --step 0.01 --at 10 --runs 2 --out sweep"
        output("env", "LSALAB=./lsalab", SLURM_SCRIPT, *sweep.split(), cwd=self.folder)
        self.assertTrue((self.folder / "sweep/results.csv").is_file())

    def test_what_the_manual_names_is_there_or_explained(self) -> None:
        (sentence,) = LEFT_OUT.findall((self.folder / "README.md").read_text())
        explained = CODE.findall(sentence)
        named: set[Path] = set()
        for page in self.folder.rglob("*.md"):
            text, here = page.read_text(), page.parent.relative_to(self.folder)
            named |= named_paths(text)
            links = LINK.findall(FENCED.sub("", text))
            named |= {Path(os.path.normpath(here / link)) for link in links}
        self.assertLessEqual({Path(SLURM_SCRIPT), Path("notebooks/00-tour.ipynb")}, named)
        missing = [path for path in sorted(named) if not (self.folder / path).exists()]
        self.assertEqual([p for p in missing if not any(map(p.is_relative_to, explained))], [])

    def test_holds_no_solutions_and_no_go_source(self) -> None:
        self.assertEqual(list(self.folder.rglob("*.go")), [])
        solved = [p for p in self.folder.rglob("*.ipynb") if "BEGIN SOLUTION" in p.read_text()]
        self.assertEqual(solved, [])
