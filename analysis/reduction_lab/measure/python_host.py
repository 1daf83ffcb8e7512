"""The user's own Python, which has the frameworks that a kernel in Python needs."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError
from reduction_lab.machine.toolchain import on_path
from reduction_lab.study import kernel_files

FOLDER = locations.PROJECT / "experiments/harness/python"
SCRIPT, PRELOADING = FOLDER / "host.py", FOLDER / "preload.py"
SOURCES = [SCRIPT, PRELOADING, FOLDER / "frameworks.py"]
VARIABLE = "REDUCTION_LAB_PYTHON"
PEERS_IMPORT = ("functools", "typing", "torch")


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


def files_of_peers(kernels: list[Path]) -> list[Path]:
    """The kernels and what they import, if they only call PyTorch. Otherwise none."""
    files = list(kernels)
    for file in files:
        text = kernel_files.text_of(file)
        if not kernel_files.is_peer(file) or re.search(r"\b(open|load\w*|exec|eval)\(|__i", text):
            return []
        for name in re.findall(r"^\s*(?:from|import) (\w+)", text, re.MULTILINE):
            if name in PEERS_IMPORT:
                continue
            if not (beside := file.with_name(f"{name}.py")).is_file():
                return []
            files += {beside}.difference(files)
    return files


@functools.cache
def identity() -> str:
    """Changes when the interpreter, its PyTorch or their settings do."""
    command = [program(), "-c", (FOLDER / "installed.py").read_text()]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    settings = sorted(
        (name, value)
        for name, value in os.environ.items()
        if re.match("(PY)?TORCH|TRITON", name) and not name.endswith("_CACHE_DIR")
    )
    return f"{on_path(program())}\n{settings}\n{done.stdout}"


def has(package: str) -> bool:
    code = "import importlib.util, sys; del sys.path[0]; sys.exit(not importlib.util.find_spec(%r))"
    return not subprocess.run([program(), "-c", code % package], env=environment()).returncode


@functools.cache
def pytorch() -> dict[str, Any] | None:
    """What an extension is built with, if that Python has PyTorch."""
    command = [program(), "-c", (FOLDER / "extension_paths.py").read_text()]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    return None if done.returncode else dict(json.loads(done.stdout.splitlines()[-1]))
