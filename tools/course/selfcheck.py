"""Run a notebook as the grader will, and print the outcome of each part."""

import sys

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from . import ROOT, CourseError
from .answers import missing_cells, name_of, read, read_answers, rebuild
from .execution import TIMEOUT, RunTests, is_test, runner_settings


def check(notebook: NotebookNode) -> bool:
    """Execute the notebook, print its reports and errors, and tell whether there was no error."""
    RunTests(**runner_settings(TIMEOUT)).preprocess(notebook, {})
    errors = 0
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                errors += 1
                named = output.evalue.startswith("✗")
                print(output.evalue if named else f"✗ {name_of(cell)}: {output.evalue}")
            elif is_test(cell):
                print(output.text, end="")
    return not errors


def check_work(name: str) -> bool:
    """Check a student's saved notebook against the original that came with the handout."""
    original = read(ROOT / ".originals" / f"{name}.ipynb")
    path = ROOT / "assignments" / f"{name}.ipynb"
    answers = read_answers(path.name, path.read_bytes(), original)
    faults = missing_cells(original, answers)
    for cell in filter(is_solution, original.cells):
        if answers.get(name_of(cell)) != cell.source:
            continue
        if name_of(cell) == "student":
            faults.append("your student id is not filled in")
        elif is_grade(cell):
            faults.append("a written question is not answered")
    passed = check(rebuild(original, answers))
    for fault in faults:
        print(f"✗ {fault}")
    return passed and not faults


def main(wanted: list[str]) -> int:
    names = sorted(path.stem for path in (ROOT / ".originals").glob("*.ipynb"))
    if unknown := set(wanted) - set(names):
        raise CourseError(f"there is no assignment {min(unknown)}: choose from {', '.join(names)}")
    ready = True
    for name in wanted or names:
        print(f"\nChecking assignments/{name}.ipynb", flush=True)
        ready &= check_work(name)
    print("\nReady to hand in. Grading adds hidden tests." if ready else "\nNot ready yet.")
    return 0 if ready else 1


if __name__ == "__main__":
    try:
        sys.exit(main([name for name in sys.argv[1:] if name]))
    except (CourseError, OSError) as error:
        sys.exit(f"lsalab: {error}")
