"""The launcher, in a small checkout whose only requirement is a stand-in wheel."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pytest

from reduction_lab.core.locations import PROJECT
from test_toolchain import make_wheel

PROGRAM = """
import importlib.util, json, os, sys
pin = __import__("pinned").VERSION if importlib.util.find_spec("pinned") else None
print(json.dumps({"prefix": sys.prefix, "cwd": os.getcwd(), "arguments": sys.argv[1:], "pin": pin}))
sys.exit(7 if "fail" in sys.argv else 0)
"""


@pytest.fixture
def checkout(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    folder = tmp_path / "a checkout"
    (folder / "analysis/reduction_lab").mkdir(parents=True)
    (folder / "analysis/reduction_lab/__init__.py").touch()
    (folder / "analysis/reduction_lab/__main__.py").write_text(PROGRAM)
    shutil.copy(PROJECT / "reproduce", folder)
    (folder / "requirements.txt").write_text("pinned==1\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    for name in ("REDUCTION_LAB_OWN_ENVIRONMENT", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    return folder


def pin(checkout: Path, version: int) -> None:
    make_wheel(checkout / "wheelhouse", f"pinned=={version}", {"pinned.py": f"VERSION = {version}"})
    (checkout / "requirements.txt").write_text(f"pinned=={version}\n")


def start(checkout: Path, *arguments: str, options: tuple[str, ...] = ()) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, *options, checkout / "reproduce", *arguments],
        cwd=checkout.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process: subprocess.Popen[str]) -> dict[str, Any]:
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return {**json.loads(output), "errors": errors}


@pytest.mark.integration
def test_two_launchers_install_once_and_new_pins_install_again(checkout: Path) -> None:
    pin(checkout, 1)
    both = [start(checkout, "two words") for _ in range(2)]
    runs = [finish(process) for process in both]
    assert sum("Installing" in run["errors"] for run in runs) == 1
    for run in runs:
        assert (run["prefix"], run["pin"]) == (str(checkout / ".venv"), 1)
        assert (run["cwd"], run["arguments"]) == (str(checkout.parent), ["two words"])
    assert finish(start(checkout))["errors"] == ""
    pin(checkout, 2)
    assert finish(start(checkout))["pin"] == 2


def test_a_killed_first_attempt_is_redone(checkout: Path) -> None:
    pin(checkout, 1)
    with start(checkout) as process:
        while process.poll() is None and not (checkout / ".venv/bin/python").exists():
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert finish(start(checkout))["pin"] == 1


def test_a_python_with_the_exact_pins_serves(checkout: Path) -> None:
    (checkout / "requirements.txt").write_text(f"# a comment\npytest=={pytest.__version__}\n")
    assert finish(start(checkout))["prefix"] == sys.prefix
    assert not (checkout / ".venv").exists()


def test_own_environment_and_the_exit_status(
    checkout: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("REDUCTION_LAB_OWN_ENVIRONMENT", "1")
    with start(checkout, "fail") as process:
        assert process.wait() == 7
    assert not (checkout / ".venv").exists()


def test_offline_a_python_that_can_measure_serves(checkout: Path) -> None:
    run = finish(start(checkout))
    assert run["prefix"] == sys.prefix
    assert "enough to measure" in run["errors"]


def test_offline_a_bare_python_gets_the_cause_and_the_remedy(checkout: Path) -> None:
    process = start(checkout, options=("-S",))
    output, errors = process.communicate()
    assert (process.returncode, output) == (2, "")
    assert all(words in errors for words in ("pinned==1", "reproduce prepare", "lacks filelock"))
    assert "Traceback" not in errors


def test_an_old_python_is_told_so(checkout: Path) -> None:
    pretend = (
        "import runpy, sys; sys.version_info = (3, 10); runpy.run_path(sys.argv[1], {}, '__main__')"
    )
    process = start(checkout, options=("-c", pretend))
    assert "needs Python 3.11" in process.communicate()[1]
    assert not (checkout / ".venv").exists()
