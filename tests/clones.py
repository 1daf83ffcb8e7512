"""Following the manual's `sh` blocks in a fresh clone."""

import re
import subprocess
import sys
from pathlib import Path

from synthetic import ROOT


def clone_of(repository, folder):
    as_on_windows = ["git", "clone", "--quiet", "--config", "core.autocrlf=true"]
    subprocess.run([*as_on_windows, repository, folder / "a clone"], check=True)
    return folder / "a clone"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def follow(page, clone, environment):
    script = re.sub(r"^\./reproduce test\b.*", "", "".join(blocks(page, "sh")), flags=re.M)
    assert script.strip()
    path = f"{Path(sys.executable).parent}:{environment['PATH']}"
    own = {k: v for k, v in environment.items() if k != "REDUCTION_LAB_WORKSPACE"} | {"PATH": path}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=clone, env=own, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def changes(clone):
    status = ["git", "status", "--porcelain", "--untracked-files=all"]
    return subprocess.check_output(status, cwd=clone, text=True).splitlines()
