"""The names that Canvas and Moodle give to what a student hands in, and expect of feedback."""

import re
import unicodedata
from dataclasses import dataclass

# name_48213_9917345_work.ipynb: the user's id, then the upload's, which grows with time.
# Canvas names a typed answer or a link name_48213_text.html or name_48213_link.html.
CANVAS = re.compile(
    r"(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+)_(?:(?P<serial>\d{3,})_.+|(?:text|link)\.html)",
    re.IGNORECASE,
)
# Full Name_1234567_assignsubmission_file: a folder, or the start of a file's name.
MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_.*|\.zip)?", re.IGNORECASE
)


@dataclass(frozen=True)
class Sender:
    """Whom an upload is from, as far as its name says."""

    id: str
    platform: str = ""  # "Canvas", "Moodle" or none
    name: str = ""
    late: bool = False
    serial: int = 0  # orders a student's uploads; 0 if the name does not
    upload: str = ""  # the name of the file or folder

    def feedback_name(self, assignment: str) -> str:
        """Return the name under which the platform passes a file on to this student."""
        match self.platform:
            case "Canvas":
                return self.upload
            case "Moodle":
                return f"{self.name}_{self.id}_assignsubmission_file_/{assignment}-feedback.html"
        return f"{self.id}.html"


def recognise(name: str) -> Sender | None:
    """Return the sender of a file or folder, if a platform named it."""
    if match := MOODLE.fullmatch(name):
        return Sender(match["id"], "Moodle", match["name"], upload=name)
    if match := CANVAS.fullmatch(name):
        late, serial = bool(match["late"]), int(match["serial"] or 0)
        return Sender(match["id"], "Canvas", match["name"], late, serial, name)
    return None


def fold(text: str) -> str:
    """Return an id without its letter case, the spaces around it, or a way of storing accents."""
    return unicodedata.normalize("NFC", text).strip().casefold()
