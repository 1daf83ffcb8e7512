"""Timing one study into a run: several processes, each kept as soon as it ends."""

import dataclasses
import io
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from reduction_lab import runs, sources, studies, tables
from reduction_lab.cases import Case
from reduction_lab.driver import OUTCOME_TEXT, Driver, Finished, read_samples
from reduction_lab.errors import LabError, progress
from reduction_lab.files import write_atomically
from reduction_lab.manifest import Setup, StudyRecord, provenance, read_manifest
from reduction_lab.telemetry import Conditions, Monitor

PROBE_TIMEOUT_S = 60
NO_NEWEST_CCCL = "the newest CUB could not be installed; `reproduce doctor` has the remedy"


@dataclasses.dataclass(frozen=True)
class Piece:
    """What one process gave."""

    outcomes: str
    samples: dict[str, list[float]]
    conditions: dict[str, Any] | None = None


def measure_study(run: Path, driver: Driver) -> None:
    """The caller holds the card's lock."""
    plan = driver.plan
    manifest = read_manifest(run)
    if plan.name not in manifest.studies:
        cases, pieces = gather(driver, manifest.setup, run / plan.name / "pieces")
        _store(run, driver, cases, pieces)
    shutil.rmtree(run / plan.name / "pieces", ignore_errors=True)
    record = read_manifest(run).studies[plan.name]
    stored = tables.read_csv(runs.open_text(run, plan.name, record, runs.CASES), OUTCOME_TEXT)
    if wrong := wrong_results(stored):
        raise LabError("Wrong results, which get no time:\n  " + "\n  ".join(wrong))


def wrong_results(cases: pd.DataFrame) -> list[str]:
    """From a kernel labelled undefined, a wrong result is an outcome and no failure."""
    failed = cases[~cases["status"].isin(["ok", "skipped"]) & (cases["undefined"] != 1)]
    return [f"{row.case}: {row.detail}" for row in failed.itertuples()]


def gather(driver: Driver, setup: Setup, folder: Path) -> tuple[pd.DataFrame, list[Piece]]:
    """Every case with its outcome, and the processes' pieces. Finished pieces are reused."""
    plan = driver.plan
    built = [c for c in plan.cases if not plan.module(c).newest_cccl or "newest" in setup.cub]

    def piece(name: str, make: Callable[..., Piece], *arguments: Any) -> Piece:
        path = folder / f"{name}.json"
        if not path.exists():
            made = make(driver, *arguments)
            if changed := sources.changed_since(plan.sources):
                raise LabError(f"{changed[0]} changed during the run. Run the command again.")
            write_atomically(path, json.dumps(dataclasses.asdict(made)))
        return Piece(**json.loads(path.read_text()))

    pieces = []
    if timed := [case for case in built if case.timed]:
        for process in range(setup.processes):
            progress(f"{plan.device.slug}: {plan.name}: process {process + 1} of {setup.processes}")
            pieces.append(piece(f"process-{process}", _time, timed, setup.seed + 3 * process))
    if accuracy := [case for case in built if case.protocol == "accuracy"]:
        pieces.append(piece("accuracy", _check, accuracy, setup.seed))
    for index, case in enumerate(case for case in built if case.protocol == "outcome"):
        pieces.append(piece(f"outcome-{index}", _check, [case], setup.seed, PROBE_TIMEOUT_S))
    return _cases_table(plan.cases, pieces), pieces


def _outcomes(finished: Finished) -> pd.DataFrame:
    if finished.exit_status or finished.outcomes is None:
        raise LabError(f"The benchmark stopped at {finished.last_words()}")
    return finished.outcomes


def _time(driver: Driver, cases: list[Case], seed: int) -> Piece:
    monitor = Monitor(driver.plan.device.uuid)
    finished = driver.run("time", cases, seed, while_running=monitor.sample)
    outcomes = _outcomes(finished)
    right = set(outcomes[outcomes["status"] == "ok"]["case"])
    samples = read_samples(finished.benchmarks, [case for case in cases if case.name in right])
    return Piece(tables.to_csv(outcomes), samples, monitor.conditions.model_dump())


def _check(driver: Driver, cases: list[Case], seed: int, timeout_s: float = 3600) -> Piece:
    finished = driver.run("check", cases, seed, timeout_s=timeout_s)
    return Piece(tables.to_csv(_outcomes(finished)), {})


def _cases_table(cases: list[Case], pieces: list[Piece]) -> pd.DataFrame:
    """A case is right only if it was right in every process."""
    planned = pd.DataFrame([{"case": case.name, **dataclasses.asdict(case)} for case in cases])
    if not pieces:
        raise LabError(f"No case can run: {NO_NEWEST_CCCL}.")
    seen = pd.concat(tables.read_csv(io.StringIO(p.outcomes), OUTCOME_TEXT) for p in pieces)
    rank = seen["status"].map({"ok": 2, "skipped": 1}).fillna(0).to_numpy()
    worst = seen.iloc[rank.argsort(kind="stable")].drop_duplicates("case")
    table = planned.merge(worst, on="case", how="left")
    table.loc[table["status"].isna(), ["status", "detail"]] = ["skipped", NO_NEWEST_CCCL]
    return table


def samples_table(cases: pd.DataFrame, pieces: list[Piece]) -> pd.DataFrame:
    right = cases[cases["status"] == "ok"]["case"]
    rows = [
        (case, process, time)
        for case in right
        for process, piece in enumerate(pieces)
        for time in piece.samples.get(case, [])
    ]
    return pd.DataFrame(rows, columns=["case", "process", "time_us"])


def _store(run: Path, driver: Driver, cases: pd.DataFrame, pieces: list[Piece]) -> None:
    plan = driver.plan
    files = {
        runs.CASES: tables.to_csv(cases),
        runs.SAMPLES: tables.to_csv(samples_table(cases, pieces)),
        runs.STUDY: studies.as_yaml(plan.study),
    }
    record = StudyRecord(
        **provenance().model_dump(),
        sources=plan.sources,
        module_options={m.name: list(m.options) for m in plan.modules() if m.options},
        conditions=[Conditions(**piece.conditions) for piece in pieces if piece.conditions],
        files=runs.store(run, plan.name, files),
    )
    with runs.updating(run) as manifest:
        manifest.studies[plan.name] = record
