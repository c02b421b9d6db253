"""Write an assignment out: the table of marks, the feedback, and what a platform takes back."""

import io
from contextlib import suppress
from pathlib import Path
from subprocess import SubprocessError
from zipfile import ZIP_DEFLATED, ZipFile

from nbgrader.converters import GenerateFeedback, NbGraderException

from . import roster, tables
from .markup import as_notebook
from .results import Result, collect
from .settings import Course
from .sheet import Sheet
from .uploads import NOTEBOOK, ZIP


def outputs(course: Course, assignment: str) -> dict[str, Path]:
    upload = course.root / "upload"
    return {
        "table": course.root / "grades" / f"{assignment}.csv",
        "sheet": upload / f"{assignment}.csv",
        "missing": upload / f"{assignment}-missing.csv",
        "feedback": upload / f"{assignment}-feedback.zip",
    }


def withdraw(course: Course, assignment: str) -> None:
    """Delete what a change of the rows has outdated, so that it is not uploaded by mistake."""
    for path in outputs(course, assignment).values():
        path.unlink(missing_ok=True)


def write_table(path: Path, results: list[Result]) -> None:
    rows = [result.row() for result in results]
    header = max((list(row) for row in rows), key=len)  # a faulty one may lack its parts
    if not any(result.sender.name for result in results):
        header.remove("name")
    print(f"  Marks: {tables.write(path, header, rows)}")


def write_sheet(sheet: Sheet, paths: dict[str, Path]) -> None:
    known = sheet.roster
    remarks = sheet.fill()
    column = known.header[known.column]
    print(f"  For {known.platform}, with the marks under {column}: {sheet.write(paths['sheet'])}")
    for remark in remarks:
        print(f"    {remark}")
    missing = [{"student_id": known.id(row), "name": known.name(row)} for row in sheet.missing()]
    tables.write(paths["missing"], ["student_id", "name"], missing)
    print(f"  Handed in nothing ({len(missing)}): {paths['missing']}")
    for student in missing:
        print(f"    {student['student_id']} {student['name']}")


def note_lateness(sheet: Sheet) -> None:
    """Moodle tells who was late in its sheet, where Canvas does in the file's name."""
    for row, found in sheet.students:
        for result in found if sheet.roster.is_late(row) else []:
            result.notes.insert(0, "handed in late")


def write_feedback(course: Course, assignment: str, results: list[Result]) -> dict[str, Path]:
    """Write a page for each student, and return those that could be written."""
    pages = {}
    for count, result in enumerate(results, 1):
        print(f"  Feedback {count}/{len(results)}", end="\r", flush=True)
        try:
            if not result.fault:
                course.convert(GenerateFeedback, assignment, result.student)
                notebook = course.notebook("feedback", assignment, result.student)
                pages[result.student] = notebook.with_suffix(".html")
        except NbGraderException:
            print(f"  The feedback of {result.student} failed, for the reason above")
    print(f"  Feedback for {len(pages)} of {len(results)}: {course.root / 'feedback'}")
    return pages


def reply(name: str, page: str) -> str | bytes | None:
    """Return the feedback as the kind of file that its name says. Canvas keeps the upload's."""
    if name.endswith(".html"):
        return page
    if ZIP.search(name):
        with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", page)
        return content.getvalue()
    if NOTEBOOK.search(name):
        with suppress(SubprocessError):  # it takes too long with tens of MB of pictures
            return as_notebook(page)
    return None


def pack_feedback(
    path: Path, assignment: str, results: list[Result], pages: dict[str, Path]
) -> None:
    path.parent.mkdir(exist_ok=True)
    left_out = []
    with ZipFile(partial := path.with_suffix(".partial"), "w", ZIP_DEFLATED) as archive:
        for result in results:
            name, page = result.sender.feedback_name(assignment), pages.get(result.student)
            if page and not result.waiting and (content := reply(name, page.read_text("utf-8"))):
                archive.writestr(name, content)
            else:
                left_out.append(result.student)
    print(f"  Feedback to upload: {partial.replace(path)}")
    if left_out:
        why = "they wait for a marker, or sent no notebook or a huge one"
        print(f"    Not in it, as {why}: {', '.join(left_out)}")


def export(course: Course, assignment: str) -> list[str]:
    """Write all that there is for one assignment, and return the ids for which that failed."""
    print(assignment)
    results, paths = collect(course, assignment), outputs(course, assignment)
    sheet = None
    if course.roster(assignment).exists():
        sheet = Sheet(roster.load(course.roster(assignment)), results)
        note_lateness(sheet)
    write_table(paths["table"], results)
    for result in results:
        if notes := result.row()["notes"]:
            print(f"    {result.student}: {notes}")
    if sheet:
        write_sheet(sheet, paths)
    pages = write_feedback(course, assignment, results)
    pack_feedback(paths["feedback"], assignment, results, pages)
    return [result.student for result in results if result.student not in pages]
