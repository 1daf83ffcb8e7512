"""Runs `./reproduce` in an empty workspace, and prints where the time goes.

Any arguments are passed on, as in `main_job.py measure ladder`. The workspace is a new folder
under build/, and it is kept, so that its run can be compared with another. After Ctrl-C, the
times are those of the jobs that had finished.
"""

import collections
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
PHASES = ("sweeping", "checking", "sampling")
Span = tuple[float, float]


def run(workspace: Path) -> dict[str, float]:
    """When each study's answer was printed."""
    command: list[str | Path] = [ROOT / "reproduce", *sys.argv[1:]]
    environment = os.environ | {"REDUCTION_LAB_WORKSPACE": str(workspace)}
    answered = {}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends the command, and not this script
        for line in process.stdout or []:
            print(line, end="", file=sys.stderr)
            if study := re.match(r"(\w+): ", line):
                answered[study[1]] = time.time()
    if process.returncode:
        print(f"The command ended with status {process.returncode}.")
    return answered


def covered(spans: Iterable[Span]) -> float:
    """The seconds in which any of them was running."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


def main() -> None:
    (ROOT / "build").mkdir(exist_ok=True)
    workspace = Path(tempfile.mkdtemp(prefix="main-job-", dir=ROOT / "build"))
    start = time.time()
    answered = run(workspace)
    end = time.time()

    spans: dict[str, list[Span]] = collections.defaultdict(list)
    studies: dict[str, dict[str, float]] = collections.defaultdict(collections.Counter)
    for log in [
        *workspace.glob("build/*/logs/**/*.log"),
        *workspace.glob("results/*/.work/**/*.log"),
    ]:
        text, is_compiling = log.read_text(errors="replace"), ".work" not in log.parts
        kind = "compiling" if is_compiling else log.stem.partition("-")[0]
        own = [(float(a), float(b)) for a, b in re.findall(r"job: from=(\S+) to=(\S+)", text)]
        spans[kind] += own
        if not is_compiling:
            study = studies[log.parents[1].name.rpartition("-")[0]]
            study[kind] += covered(own)
            for phase, seconds in re.findall(rf"({'|'.join(PHASES)})=(\S+)", text):
                study[phase] += float(seconds)
    every = [span for own in spans.values() for span in own]
    if not every:
        sys.exit("No job finished, so there are no times to print.")
    first, last = min(every)[0], max(to for _, to in every)

    print(f"{'in all':28}{end - start:6.0f} s")
    print(f"{'before the first job':28}{first - start:6.1f}")
    for kind, own in spans.items():
        alone = covered(every) - covered(span for span in every if span not in own)
        print(f"{kind:28}{covered(own):6.1f}, and {alone:.1f} of those with no other kind of job")
    print(f"{'between jobs':28}{last - first - covered(every):6.1f}")
    print(f"{'the report':28}{end - last:6.1f}")
    main_studies = yaml.safe_load((ROOT / "paper/outline.yaml").read_bytes())["first"]
    if times := [answered[study] for study in main_studies if study in answered]:
        print(f"The main studies were answered after {max(times) - start:.0f} s.")
    columns = ("time", *PHASES, "counters", "sanitizer", "code")
    print(f"\n{'study':22}", *(f"{column:>9}" for column in columns))
    for name, study in sorted(studies.items(), key=lambda pair: -pair[1]["time"]):
        print(f"{name:22}", *(f"{study[column]:9.1f}" for column in columns))
    print(f"\nThe workspace is {workspace}.")


if __name__ == "__main__":
    main()
