"""Where things are.

The project holds the shipped sources and data. The workspace is the only place written to.
In a checkout they are one folder; installed, the workspace is the current directory.
"""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "project").is_dir()
PROJECT = _PACKAGE / "project" if INSTALLED else _PACKAGE.parents[1]


def workspace() -> Path:
    chosen = os.environ.get("REDUCTION_LAB_WORKSPACE")
    if chosen:
        return Path(chosen).resolve()
    return Path.cwd() if INSTALLED else PROJECT


def build_folder() -> Path:
    """Everything here can be deleted and made again."""
    return workspace() / "build"


def results_folder() -> Path:
    return workspace() / "results"


def roots() -> list[Path]:
    """The folders searched for kernels, studies and published runs, the user's own first."""
    return list(dict.fromkeys([workspace(), PROJECT]))


def find(pattern: str) -> dict[str, Path]:
    """Files that match under any root, by stem. The user's file hides a shipped one."""
    found = {path.stem: path for root in reversed(roots()) for path in root.glob(pattern)}
    return {name: found[name] for name in sorted(found) if not name.startswith(".")}
