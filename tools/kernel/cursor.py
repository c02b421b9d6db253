"""Reword a cell for completion or help, where GoNB would lose its cursor."""

import re

NOT_ASCII = re.compile(r"[^\x00-\x7f]")
ASSIGNED_NAME = re.compile(r"=.*\w$")


def keep_cursor(code: str, cursor: int) -> str:
    """Return a cell that means the same at the cursor, whose position does not change."""
    above, newline, before = code[:cursor].rpartition("\n")
    after = code[cursor:]
    # GoNB counts a line's bytes, and gopls its characters: after an ε they disagree.
    before = NOT_ASCII.sub("_", before)
    # GoNB sees no cursor at the very end of a top-level declaration, such as var p = lab.Lo.
    ends_line = not after.partition("\n")[0].strip()
    if "%%" not in above and ends_line and ASSIGNED_NAME.search(before):
        after = "()" + after
    return above + newline + before + after
