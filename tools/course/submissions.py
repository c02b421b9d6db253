"""Choose which of a student's notebooks counts, and make the clean copy that is graded."""

from contextlib import ExitStack
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from . import CourseError
from .answers import Answers, answers_in, missing_cells, read_answers, rebuild, typed_id
from .platforms import Sender, fold
from .records import Record
from .uploads import Upload

Submission = tuple[NotebookNode, Record]


@dataclass(frozen=True)
class Candidate:
    """A readable notebook that has answer cells of this assignment."""

    name: str
    sender: Sender
    answers: Answers
    modified: float = 0


def count_answered(answers: Answers, stubs: Answers) -> int:
    return sum(answers.get(name, stub) != stub for name, stub in stubs.items() if name != "student")


def is_attempt(answers: Answers, stubs: Answers) -> bool:
    """Tell an attempt from the blank handout, and from a fragment or another week's notebook."""
    return count_answered(answers, stubs) > 0 and 2 * len(answers) > len(stubs)


def candidates(original: NotebookNode, uploads: list[Upload]) -> tuple[list[Candidate], list[str]]:
    """Return the notebooks that could be graded, and what is wrong with the others."""
    found, faults, foreign = [], [], []
    for upload in uploads:
        with ExitStack() as opened:
            try:
                notebooks = upload.notebooks(opened)
            except CourseError as error:
                faults.append(str(error))
                continue
            for entry in notebooks:
                try:
                    answers = read_answers(entry.name, entry.read(), original)
                except CourseError as error:
                    faults.append(str(error))
                    continue
                if answers.keys() - {"student", "written"}:  # every assignment has these two
                    found.append(Candidate(entry.name, upload.sender, answers, entry.modified))
                else:
                    foreign.append(f"{entry.name} has no answer cell of this assignment")
    return found, faults if found else faults + foreign or ["no notebook was found"]


def own_problem(answers: Answers, stubs: Answers, sender: Sender) -> tuple[str, list[str]]:
    """Return the id that chose the problem which the student saw, and any note on it."""
    typed = typed_id(answers.get("student", ""))
    if typed is None:
        note = "no id can be read in the notebook, so that of the submission chose the problem"
        return fold(sender.id), [note] if "student" in stubs else []
    if typed == typed_id(stubs["student"]):
        return typed, ["no id was typed, so the problem is the handout's"]
    if not sender.platform and fold(typed) != fold(sender.id):  # few know a platform's id for them
        return typed, [f"the id typed in the notebook, {typed}, chose the problem"]
    return typed, []


def assemble(
    original: NotebookNode, uploads: list[Upload], stored: Submission | None
) -> Submission:
    """Return the student's latest attempt, which may be the one that the course has already."""
    stubs = answers_in(original)
    found, faults = candidates(original, uploads)
    latest = max((upload.sender for upload in uploads), key=lambda sender: sender.serial)
    best = max(
        found,
        key=lambda c: (
            is_attempt(c.answers, stubs),
            c.sender.serial,
            count_answered(c.answers, stubs),
            c.modified,
        ),
        default=Candidate("", latest, {}),
    )
    sender = best.sender

    if stored:
        answers, record = answers_in(stored[0]), stored[1]
        is_older = 0 < sender.serial < record.sender.serial
        is_no_attempt = not found or not is_attempt(best.answers, stubs)
        differs = answers_in(rebuild(original, best.answers)) != answers
        if differs and count_answered(answers, stubs) and (is_older or is_no_attempt):
            why = f"{best.name} is {'older' if is_older else 'blank or a fragment'}"
            note = f"the submission graded before still counts: {'; '.join(faults) or why}"
            notes = list(dict.fromkeys([*record.notes, note]))
            return rebuild(original, answers), replace(record, notes=notes)
        if record.sender.platform and not sender.platform:  # sent by mail, or brought back
            sender = record.sender

    notes = ["handed in late"] if sender.late else []
    notes += faults
    if not found:
        return rebuild(original, {}), Record(sender, fold(sender.id), notes, execute=False)
    if len(found) > 1:
        notes.append(f"of {len(found)} notebooks, {best.name} was graded")
    elif sender.serial < latest.serial and not faults:
        notes.append(f"{best.name} was graded, as {latest.upload} is no attempt")
    problem, remarks = own_problem(best.answers, stubs, sender)
    notes += missing_cells(original, best.answers) + remarks
    return rebuild(original, best.answers), Record(sender, problem, notes)
