"""What the Snakemake rules need to know, and starting Snakemake from the command line.

A run's files are never a rule's outputs, since Snakemake deletes those. Measuring rules write
receipts into a folder of their invocation's own; the jobs themselves skip what is already stored.
"""

import contextlib
import ctypes
import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic

from reduction_lab import locations, runs, studies
from reduction_lab.device import choose_devices, visible_devices
from reduction_lab.errors import LabError, nearest, progress
from reduction_lab.files import write_atomically
from reduction_lab.manifest import read_manifest

RECEIPTS = "build/jobs"
PAPER = ("paper/paper.pdf", "build/paper/unsupported.txt", "build/paper/markdown.done")
SLURM_MODEL = r"^[A-Za-z0-9_.-]+$"
PR_SET_PDEATHSIG = 1
CANCELLING_S = 10


class Request(pydantic.BaseModel):
    """Snakemake's `--config`. A list may be given with commas."""

    model_config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    studies: list[str] = []
    gpus: list[str] = []
    models: list[str] = []
    processes: int = pydantic.Field(default=5, ge=2, le=100)
    evidence: bool = True
    fresh: bool = False
    run: str = ""
    invocation: str = pydantic.Field(default_factory=lambda: uuid.uuid4().hex[:8])

    @pydantic.field_validator("studies", "gpus", "models", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        items = value if isinstance(value, list) else str(value).split(",")
        return list(dict.fromkeys(str(item).strip() for item in items if str(item).strip()))

    @pydantic.field_validator("models")
    @classmethod
    def _plain(cls, models: list[str]) -> list[str]:
        if not all(re.match(SLURM_MODEL, model) for model in models):
            raise ValueError("a GPU model has only letters, digits, '.', '_' and '-'")
        return models

    def cards(self) -> list[str]:
        """Slurm's GPU models, or local cards' ordinals."""
        return self.models or [str(device.ordinal) for device in choose_devices(self.gpus)]

    def resources(self) -> dict[str, Any]:
        """What a job on a card asks of Slurm. In a profile, a user's own defaults would drop it."""
        if not self.models:
            return {}
        limits = {"runtime": 60, "mem_mb": 8000, "cpus_per_task": 4}
        if any("-" in model for model in self.models):  # the plugin's gpu_model takes no hyphen
            return limits | {"slurm_extra": lambda w: f"--gpus-per-node={w.card}:1"}
        return limits | {"gpu": 1, "gpu_model": lambda w: w.card}

    def study_names(self) -> list[str]:
        return list(studies.choose(self.studies))

    def steps(self) -> list[str]:
        """One card's jobs, in order: every timing before any evidence."""
        stages = ["timed", "examined"] if self.evidence else ["timed"]
        return ["built", *(f"{stage}/{name}" for stage in stages for name in self.study_names())]

    def receipt_before(self, invocation: str, card: str, step: str) -> str:
        """Each job waits for the one before it, which keeps a card to one job."""
        steps = [*self.steps(), "reported"]
        return f"{RECEIPTS}/{invocation}/{card}/{steps[steps.index(step) - 1]}.json"

    def final_receipts(self) -> list[str]:
        return [f"{RECEIPTS}/{self.invocation}/{card}/reported.json" for card in self.cards()]


def read_request(config: Mapping[str, Any]) -> Request:
    try:
        return Request(**config)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0])
        hint = f" {nearest(key, Request.model_fields)}" if key not in Request.model_fields else ""
        raise LabError(f"{key}: {first['msg'].removeprefix('Value error, ')}.{hint}") from None


def export_environment() -> None:
    """Lets jobs import this package, and keeps their caches inside the workspace."""
    package = str(Path(__file__).resolve().parents[1])
    paths = [package, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(paths))
    os.environ["REDUCTION_LAB_WORKSPACE"] = str(locations.workspace())
    os.environ["MPLCONFIGDIR"] = str(locations.build_folder() / "cache/matplotlib")
    os.environ["XDG_CACHE_HOME"] = str(locations.build_folder() / "cache")
    os.environ["CUDA_CACHE_PATH"] = str(locations.build_folder() / "cache/cuda")


class _LastLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        progress(record.getMessage().strip().rpartition("\n")[2].strip())


def show_errors(quiet: Iterable[object] | None) -> None:
    """`--quiet all` would also hide why Snakemake itself stopped."""
    if "all" in map(str, quiet or ()):
        handler = _LastLine(logging.ERROR)
        handler.addFilter(lambda record: getattr(record, "event", "") != "job_error")
        logging.getLogger("snakemake.logging").addHandler(handler)


def can_measure() -> bool:
    """The main job's choice. Without a GPU it says so, and the paper is rebuilt instead."""
    try:
        visible_devices()
    except LabError as why:
        progress(f"{why}\nRebuilding the figures and the paper from the published runs instead.")
        return False
    return True


def main_job(request: Request) -> Sequence[str]:
    return request.final_receipts() if request.models or can_measure() else PAPER


def analysis_inputs() -> list[str]:
    """Whatever can change a table or a figure, and the kernels, whose changes the paper notes."""
    patterns = ["experiments/published/*/*/**/*.*", "experiments/literature/*", "kernels/**/*.*"]
    files = [p for root in locations.roots() for pattern in patterns for p in root.glob(pattern)]
    files += [*studies.study_files().values(), *Path(__file__).parent.glob("*.py")]
    return sorted(str(path) for path in files if path.is_file() and not path.name.startswith("."))


def paper_sources(pattern: str) -> list[str]:
    return sorted(map(str, (locations.PROJECT / "paper").rglob(pattern)))


def figure_files() -> list[str]:
    """Read whatever the target, so a bad file is left for the jobs that use it to report."""
    current = studies.study_files()
    measured: dict[str, Path] = {}
    files = []
    for run in runs.published_runs():
        with contextlib.suppress(LabError):
            measured |= {name: run / name / runs.STUDY for name in read_manifest(run).studies}
    for name, stored in measured.items():
        with contextlib.suppress(LabError, OSError):
            figures = studies.read(current.get(name, stored)).figures
            files += [f"figures/{figure.file(name)}" for figure in figures]
    return sorted(files)


def conclude(receipts: Iterable[str]) -> None:
    """Prints each card's verdicts, then raises whatever went wrong on the way."""
    errors = []
    for receipt in receipts:
        content = json.loads((locations.workspace() / receipt).read_text())
        if content["printed"]:
            print(content["printed"], flush=True)
        errors += content["errors"]
    if errors:
        raise LabError("\n".join(dict.fromkeys(errors)))


def snakemake(
    target: str, request: Request, profile: str = "default", extra: Sequence[str] = ()
) -> None:
    folder = locations.workspace() / RECEIPTS / request.invocation
    write_atomically(folder / "request.json", request.model_dump_json())
    command = [
        sys.executable, "-m", "snakemake", target,
        "--snakefile", str(locations.PROJECT / "Snakefile"),
        "--directory", str(locations.workspace()),
        "--workflow-profile", str(locations.PROJECT / "profiles" / profile),
        "--configfile", str(folder / "request.json"),
        # A cluster's jobs cannot write to this terminal, so there Snakemake tells the progress.
        "--quiet", *(["host", "reason"] if request.models else ["all"]),
        *extra,
    ]  # fmt: skip
    if not request.models and "--cores" not in extra:
        command += ["--cores", str(max(2, len(request.cards()) if target == "measured" else 0))]
    try:
        if _run(command):
            raise LabError("The workflow stopped; see above. The same command resumes it.")
        if target == "measured":
            conclude(request.final_receipts())
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(command: list[str]) -> int:
    """If only this process is killed, Snakemake finishes its running jobs and starts no more."""
    libc = ctypes.CDLL(None)
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: libc.prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
    )
    try:
        return process.wait()
    except KeyboardInterrupt:
        # Ctrl-C reached Snakemake too, which needs time to cancel what it has submitted.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(CANCELLING_S)
        process.kill()  # its Slurm plugin may sleep for minutes after cancelling
        raise
