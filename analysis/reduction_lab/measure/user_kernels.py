"""One process of `bench`, with the checks that only a user's own kernel needs."""

import concurrent.futures
import statistics

from reduction_lab.core.errors import progress
from reduction_lab.measure import bindings, multiples, timing
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence import sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import Entry, StudyPlan
from reduction_lab.measure.timing import Process
from reduction_lab.study import kernel_files, own_files
from reduction_lab.study.cases import Case
from reduction_lab.study.entries.binding import MULTIPLE

RACECHECKS_AT_ONCE = 8
SWEEP_MS = 1500  # for each kernel, after the sizes that are always tried
SEARCHED_TO, SEARCH_MS = 2**22, 100


def time(
    driver: Driver, plan: StudyPlan, planned: list[Entry], index: int, earlier: list[Process]
) -> Process:
    """A case that has failed in an earlier process is not tried again."""
    failed = {o["case"] for process in earlier for o in process["outcomes"] if o["status"] != "ok"}
    left = [case for case in planned if case["case"] not in failed]
    if index == 0:
        progress("Checking each file on other sizes and inputs")
        left = [case | {"sweep_ms": SWEEP_MS * (case["kernel"] in plan.untried)} for case in left]
    process = timing.time_in_isolation(driver, left, index)

    outcomes = {outcome["case"]: outcome for outcome in process["outcomes"]}
    passed = {
        case: outcomes[case.name]
        for case in plan.cases
        if case.kernel in plan.untried and outcomes.get(case.name, {}).get("status") == "ok"
    }
    _refuse_impossible_speeds(passed, timing.samples(process), driver.device.peak_gb_per_s)
    for case in left:
        if case["kernel"] in plan.untried and _takes_one_size(driver, case):
            outcomes.get(case["case"], {})["takes_one_size"] = 1
    if index == 0:
        _refuse_races(driver, plan, passed)
        _find_whole_tiles(driver, plan, left, outcomes)
    return process


def _takes_one_size(driver: Driver, case: Entry) -> bool:
    [own] = bindings.located([case], {case["module"]: driver.programs.named(case["module"])})
    return bool(own.get("binding", {}).get("takes_one_size"))


def _find_whole_tiles(
    driver: Driver, plan: StudyPlan, cases: list[Entry], outcomes: dict[str, Entry]
) -> None:
    """For each kernel that has failed."""
    largest = {case["kernel"]: case for case in sorted(cases, key=lambda case: case["n"])}
    for kernel in plan.untried:
        if not (case := largest.get(kernel)) or case["task"] == "rows":
            continue
        if (outcome := outcomes.get(case["case"], {})).get("status") not in ("wrong", "failed"):
            continue

        def is_right_for(multiple: int, case: Entry = case) -> bool:
            progress(f"Trying {case['kernel']} at multiples of {multiple}")
            changed = {
                "n": min(case["n"], SEARCHED_TO) // multiple * multiple,
                "params": case["params"] | {MULTIPLE: multiple},
                "repetitions": 1,
                "sweep_ms": SEARCH_MS,
            }
            [tried] = timing.time_in_isolation(driver, [case | changed], 0)["outcomes"]
            return bool(tried["status"] == "ok")

        per_block = own_files.launch_of(kernel_files.by_name()[kernel], case["params"]).per_block
        n = min(case["n"], SEARCHED_TO)
        if multiple := multiples.least(is_right_for, outcome["detail"], per_block, n):
            outcome["right_multiple"] = multiple


def _refuse_impossible_speeds(
    outcomes: dict[Case, Entry], samples: dict[str, list[float]], peak_gb_per_s: float
) -> None:
    for case, outcome in outcomes.items():
        speed = case.bytes_read / statistics.median(samples[case.name]) / 1e3
        if 0 < peak_gb_per_s < speed:
            outcome["status"] = "wrong"
            outcome["detail"] = (
                f"it would have read {speed:,.0f} GB/s, and this card's memory gives at most "
                f"{peak_gb_per_s:,.0f}. So it does not read its whole input within the call"
            )


def _refuse_races(driver: Driver, plan: StudyPlan, outcomes: dict[Case, Entry]) -> None:
    """A race that happens to give the right answer is still a fault."""
    largest = {
        case.kernel: case
        for case in sorted(outcomes, key=lambda case: case.n)
        if not plan.module(case).python and not outcomes[case].get("racecheck_excuse")
    }
    if not largest:
        return
    progress("Checking for races in shared memory")
    at_once = 1 if driver.exclusive else RACECHECKS_AT_ONCE
    with concurrent.futures.ThreadPoolExecutor(at_once) as pool:
        jobs = {
            kernel: pool.submit(
                sanitizer.races, driver, plan, case, "takes_one_size" in outcomes[case]
            )
            for kernel, case in largest.items()
        }
    for case, outcome in outcomes.items():
        try:
            error, warning = jobs[case.kernel].result() if case.kernel in jobs else ("", "")
        except Unavailable as why:
            outcome["racecheck_warning"] = f"races were not checked: {why}"
            continue
        if error:
            outcome["status"], outcome["detail"] = "wrong", f"racecheck reports: {error}"
        elif warning:
            outcome["racecheck_warning"] = f"racecheck warns: {warning}"
