"""The processes of a study. Each gives Google Benchmark's JSON, and every case's outcome."""

import json
from typing import Any

from reduction_lab.core.errors import LabError
from reduction_lab.machine.telemetry import Monitor
from reduction_lab.measure.driver import Driver, Finished
from reduction_lab.measure.evidence.stage import without_paths
from reduction_lab.measure.planning import Entry
from reduction_lab.measure.setup import SEED
from reduction_lab.study.quantities import UNTRACED_PROTOCOLS

PROBE_TIMEOUT_S = 60
Process = dict[str, Any]


def time_cases(driver: Driver, planned: list[Entry], index: int, isolate: bool = False) -> Process:
    """With `isolate`, a kernel that ends the driver loses its own cases and no others."""
    monitor = Monitor(driver.device.uuid)
    process: Process = {}
    outcomes: list[Entry] = []
    # Tracing slows every later launch of its process a little, so it has one to itself.
    for protocols in (UNTRACED_PROTOCOLS, ["traced"]):
        cases = _built(driver, planned, *protocols)
        while cases:
            finished = driver.run("time", cases, SEED + 3 * index, while_running=monitor.sample)
            if isolate and finished.outcomes is None and (lost := _lost(cases, finished)):
                outcomes += lost.values()
                cases = [case for case in cases if case["case"] not in lost]
                continue
            outcomes += _outcomes(finished)
            taken = _benchmarks(cases, finished)
            every = process.get("benchmarks", []) + taken.get("benchmarks", [])
            process |= taken | {"benchmarks": every}
            break
    return process | {"outcomes": outcomes, "conditions": monitor.conditions.model_dump()}


def _lost(cases: list[Entry], finished: Finished) -> dict[str, Entry]:
    """Outcomes for every case of the kernel at which the driver ended."""
    kernels = {case["kernel"] for case in cases if case["case"] == finished.case}
    detail = without_paths(finished.reason())
    return {
        case["case"]: {"case": case["case"], "status": "failed", "detail": detail}
        for case in cases
        if case["kernel"] in kernels
    }


def _benchmarks(cases: list[Entry], finished: Finished) -> Process:
    right = {outcome["case"] for outcome in _outcomes(finished) if outcome["status"] == "ok"}
    try:
        process: Process = json.loads(finished.benchmarks) if right else {}
    except json.JSONDecodeError:
        raise LabError("Google Benchmark's output is cut short. Is the disk full?") from None
    taken = samples(process)
    for case in cases:  # Google Benchmark exits 0 after skipping
        if case["case"] in right and len(taken.get(case["case"], [])) != case["repetitions"]:
            raise LabError(f"{case['case']}: Google Benchmark did not give the planned samples.")
    return process


def check_cases(driver: Driver, planned: list[Entry]) -> Process:
    """The untimed protocols. A case that may hang has a process to itself."""
    outcomes = []
    if accuracy := _built(driver, planned, "accuracy"):
        outcomes += _outcomes(driver.run("check", accuracy, SEED))
    for case in _built(driver, planned, "outcome"):
        outcomes += _outcomes(driver.run("check", [case], SEED, timeout_s=PROBE_TIMEOUT_S))
    return {"outcomes": outcomes}


def samples(process: Process) -> dict[str, list[float]]:
    """Microseconds by case."""
    found: dict[str, list[float]] = {}
    for entry in process.get("benchmarks", []):
        usable = not entry.get("error_occurred") and not entry.get("skipped")
        if entry["run_type"] == "iteration" and usable:
            name = entry["run_name"].partition("/iterations:")[0]
            found.setdefault(name, []).append(round(entry["real_time"], 3))
    return found


def _built(driver: Driver, planned: list[Entry], *protocols: str) -> list[Entry]:
    cases = (case for case in planned if case["protocol"] in protocols)
    return [case for case in cases if driver.build.newest_cccl or case["cccl"] != "newest"]


def _outcomes(finished: Finished) -> list[Entry]:
    if finished.exit_status or finished.outcomes is None:
        raise LabError(f"The benchmark stopped at {finished.last_words()}")
    return finished.outcomes
