"""The error that users see as one message, and the wording shared by its causes."""

import difflib
import sys
from collections.abc import Iterable


class LabError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that suggests the valid name closest to a mistyped one."""
    matches = difflib.get_close_matches(name, sorted(valid), n=1, cutoff=0)
    return f"Did you mean '{matches[0]}'?" if matches else "There is none to choose from."


def progress(message: str) -> None:
    """Progress and warnings go to standard error, so that results can be piped."""
    print(message, file=sys.stderr, flush=True)
