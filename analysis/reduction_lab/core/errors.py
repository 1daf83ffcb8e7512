"""The error that users see as one message, and the wording shared by its causes."""

import contextlib
import difflib
import os
import re
import shlex
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from reduction_lab.core import locations

FAILED = 2  # 1 is an answer: `compare` found a regression, or `doctor` a gap

MAX_LISTED = 20
FRESH = re.compile(r"--f(r(e(sh?)?)?)?|fresh=.*")

tqdm.set_lock(threading.RLock())  # its own is shared between processes, and needs /dev/shm


class LabError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that suggests the valid name closest to a mistyped one."""
    names = {one.casefold(): one for one in sorted(valid)}
    if matches := difflib.get_close_matches(name.casefold(), names, n=1, cutoff=0.4):
        return f"Did you mean '{names[matches[0]]}'?"
    listed = ", ".join(list(names.values())[:MAX_LISTED]) + ", ..." * (len(names) > MAX_LISTED)
    return f"Choose from: {listed}." if names else "There is none to choose from."


def _write(message: str, stream: TextIO) -> None:
    tqdm.write(f"{message}\n", stream, end="")  # it keeps a progress bar below the text
    stream.flush()


def show(result: str) -> None:
    _write(result, sys.stdout)


def progress(message: str) -> None:
    """Progress and warnings go to standard error, so that results can be piped."""
    try:
        _write(message, sys.stderr)
    except OSError:
        # Standard error cannot be written, as when its pipe is closed. Discard all further output
        # to it. Snakemake calls this function while it logs, and an exception there hangs it.
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


@contextlib.contextmanager
def at(place: str) -> Iterator[None]:
    """Puts a file, line, key or option in front of any error raised inside."""
    try:
        yield
    except LabError as error:
        raise LabError(f"{place}: {error}") from None


def describe(error: LabError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}. Nothing finished is lost; put it right and run again."
    return str(error)


def how_to_resume(when: str = "To resume") -> str:
    words = [word for word in sys.argv[1:] if not FRESH.fullmatch(word)]
    if words == sys.argv[1:]:
        return "The same command resumes."
    program = "snakemake" if "snakemake" in Path(sys.argv[0]).parts[-2:] else locations.COMMAND
    return f"{when}, run `{shlex.join([program, *words])}`."


@contextlib.contextmanager
def reporting_errors() -> Iterator[None]:
    """Ends the program with one message and no traceback."""
    try:
        yield
    except BrokenPipeError:
        os._exit(FAILED)  # the reader has gone, so there is nobody to tell
    except (LabError, OSError) as error:
        progress(f"error: {describe(error)}")
        sys.exit(FAILED)
    except KeyboardInterrupt:
        progress(f"Interrupted. {how_to_resume()}")
        sys.exit(130)
