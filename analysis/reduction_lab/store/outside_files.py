"""The files outside the workspace that a study was compiled from.

A run may hold no path, so it has only a digest. The list lies beside the card's runs.
"""

import contextlib
import functools
import json
from pathlib import Path

from reduction_lab.core.files import digest, write_atomically


def digest_of(files: dict[str, str]) -> str:
    return digest(json.dumps(files))


def remember(home: Path, files: dict[str, str]) -> None:
    if not (path := home / ".outside" / f"{digest_of(files)}.json").exists():
        write_atomically(path, json.dumps(files))


def changed(home: Path, listed: str) -> list[str]:
    """Their bare names. Nothing is known of a run that was made elsewhere."""
    try:
        files = json.loads((home / ".outside" / f"{listed}.json").read_bytes())
    except (OSError, ValueError):
        return []
    return [Path(file).name for file, then in files.items() if _now(file) != then]


@functools.cache
def _now(file: str) -> str | None:
    with contextlib.suppress(OSError):
        return digest(Path(file).read_bytes())
    return None
