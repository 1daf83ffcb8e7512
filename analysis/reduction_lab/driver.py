"""Running the benchmark binary once, and reading what it wrote."""

import ctypes
import dataclasses
import json
import os
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from reduction_lab import tables
from reduction_lab.build import Build
from reduction_lab.cases import Case
from reduction_lab.errors import LabError
from reduction_lab.planning import StudyPlan, repetitions

OUTCOME_TEXT = ("case", "status", "detail", "entry", "note", "result", "racecheck_excuse")
PR_SET_PDEATHSIG = 1
POLL_S = 0.1


@dataclasses.dataclass(frozen=True)
class Finished:
    exit_status: int
    output: str
    outcomes: pd.DataFrame | None
    benchmarks: str

    def last_words(self) -> str:
        lines = self.output.strip().splitlines()
        return lines[-1] if lines else f"the driver ended with status {self.exit_status}"


@dataclasses.dataclass(frozen=True)
class Driver:
    build: Build
    plan: StudyPlan

    def run(
        self,
        mode: str,
        cases: Sequence[Case],
        seed: int,
        *,
        tool: Sequence[str | Path] = (),
        timeout_s: float = 3600,
        while_running: Callable[[], None] = lambda: None,
    ) -> Finished:
        with tempfile.TemporaryDirectory(dir=self.build.folder) as scratch:
            plan, outcomes, benchmarks, log = (
                Path(scratch, name) for name in ("plan", "outcomes.csv", "out.json", "log")
            )
            plan.write_text("".join(map(self._line, cases)))
            command = [*tool, self.build.driver, mode, plan, outcomes]
            command += [str(self.plan.device.ordinal), str(seed)]
            if mode == "time":
                command += ["--benchmark_enable_random_interleaving=true"]
                command += [f"--benchmark_out={benchmarks}", "--benchmark_out_format=json"]
            with log.open("wb") as output:
                process = subprocess.Popen(
                    command,
                    stdout=subprocess.DEVNULL if mode == "time" else output,
                    stderr=output,
                    env={k: v for k, v in os.environ.items() if not k.startswith("BENCHMARK_")},
                    preexec_fn=_die_with_parent,
                )
                late = not _wait(process, timeout_s, while_running)
            said = log.read_text(errors="replace")
            return Finished(
                process.returncode,
                f"{said}\n{cases[0].name}: not done after {timeout_s:g} s" if late else said,
                tables.read_csv(outcomes, OUTCOME_TEXT) if _written(outcomes) else None,
                benchmarks.read_text() if benchmarks.exists() else "",
            )

    def _line(self, case: Case) -> str:
        fields = {**self.plan.fields(case), "module": self.build.module(self.plan.module(case))}
        return "\t".join(f"{key}={value}" for key, value in fields.items()) + "\n"


def _written(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


_LIBC = ctypes.CDLL(None)


def _die_with_parent() -> None:
    """An orphan would go on using the card after its lock has gone."""
    _LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _wait(process: subprocess.Popen[bytes], timeout_s: float, poll: Callable[[], None]) -> bool:
    try:
        for _ in range(int(timeout_s / POLL_S)):
            try:
                process.wait(POLL_S)
            except subprocess.TimeoutExpired:
                poll()
            else:
                return True
        return False
    finally:
        process.kill()
        process.wait()


def read_samples(benchmarks: str, right: Sequence[Case]) -> dict[str, list[float]]:
    """Microseconds by case. Google Benchmark exits 0 after skipping, so the plan is checked."""
    try:
        entries = json.loads(benchmarks)["benchmarks"] if right else []
    except (json.JSONDecodeError, KeyError):
        raise LabError("Google Benchmark's output is cut short. Is the disk full?") from None
    samples: dict[str, list[float]] = {case.name: [] for case in right}
    for entry in entries:
        name = entry["run_name"].partition("/iterations:")[0]
        usable = not entry.get("error_occurred") and not entry.get("skipped")
        if entry["run_type"] == "iteration" and name in samples and usable:
            samples[name].append(round(entry["real_time"], 3))
    counts = Counter({name: len(times) for name, times in samples.items()})
    for case in right:
        if counts[case.name] != repetitions(case):
            raise LabError(
                f"{case.name}: Google Benchmark gave {counts[case.name]} samples, "
                f"and {repetitions(case)} were planned."
            )
    return samples
