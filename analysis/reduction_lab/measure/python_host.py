"""The user's own Python, which has the frameworks that a kernel in Python needs."""

import functools
import os
import subprocess
import sys
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError
from reduction_lab.machine.toolchain import on_path

FOLDER = locations.PROJECT / "experiments/harness/python"
SCRIPT = FOLDER / "host.py"
SOURCES = [SCRIPT, FOLDER / "frameworks.py"]
VARIABLE = "REDUCTION_LAB_PYTHON"


def program() -> str:
    name = os.environ.get(VARIABLE) or sys.executable
    if not on_path(name):
        raise LabError(f"{VARIABLE} is '{name}', which is not a program. Correct it or unset it.")
    return name


def environment() -> dict[str, str]:
    """Without our packages, which may be for another Python."""
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    theirs = (path for path in paths if path != str(locations.PACKAGE.parent))
    return os.environ | {"PYTHONPATH": os.pathsep.join(theirs)}


@functools.cache
def imports_of(kernel: Path) -> str:
    """Changes when the interpreter does, or anything that the file imports."""
    command = [program(), "-c", (FOLDER / "imports.py").read_text(), str(kernel.resolve())]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    return f"{on_path(program())}\n{done.stdout}"


def has(package: str) -> bool:
    code = "import importlib.util, sys; del sys.path[0]; sys.exit(not importlib.util.find_spec(%r))"
    return not subprocess.run([program(), "-c", code % package], env=environment()).returncode
