"""Hardware counters from Nsight Compute. No time is ever taken from a profiled launch."""

import functools
import io
import re
import subprocess
from pathlib import Path

import pandas as pd

from reduction_lab.core.privacy import without_paths
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence.stage import Unavailable, require_tool
from reduction_lab.measure.planning import Entry, StudyPlan
from reduction_lab.study.cases import Case
from reduction_lab.study.quantities import COUNTERS, STAGED_COUNTERS

OPTIONS = (
    "--clock-control", "none", "--profile-from-start", "off", "--csv", "--page", "raw",
    "--print-units", "base", "--print-metric-instances", "none",
)  # fmt: skip
FEW_STAGED = 12  # replaying these for every counter is quicker than starting the tool again
REFUSED = "ERR_NVGPUCTRPERM"
NO_PERMISSION = (
    f"the driver refused access to the counters ({REFUSED}). Run as root, or load the "
    "nvidia module with NVreg_RestrictProfilingToAdminUsers=0, and measure again."
)


def collect(driver: Driver, plan: StudyPlan, ran: dict[Case, Entry]) -> pd.DataFrame:
    staged = {case: row for case, row in ran.items() if case.imposed}
    apart = staged if len(staged) > FEW_STAGED else {}
    table = _collect(driver, plan, {c: row for c, row in ran.items() if c not in apart}, COUNTERS)
    if apart:
        fewer = _collect(driver, plan, apart, {name: COUNTERS[name] for name in STAGED_COUNTERS})
        columns = table.columns.union(fewer.columns, sort=False)
        table = (fewer if table.empty else pd.concat([table, fewer])).reindex(columns=columns)
    unwanted = table.columns.intersection([*COUNTERS]).difference([*STAGED_COUNTERS])
    is_staged = table["case"].isin([case.name for case in staged])
    return table.assign(**{name: table[name].mask(is_staged) for name in unwanted})


def _collect(
    driver: Driver, plan: StudyPlan, ran: dict[Case, Entry], counters: dict[str, str]
) -> pd.DataFrame:
    cases = [case for case, row in ran.items() if row.get("launch_count", 1) > 0]
    named = plan.named_counters()
    if not cases:
        return pd.DataFrame(columns=["case", *counters, *named])
    ncu = require_tool("ncu", driver.build.toolchain, "Nsight Compute")
    metrics = choose_metrics(_listing(ncu, driver.device.ordinal), counters | named)
    tool: list[str | Path] = [ncu, *OPTIONS, "--metrics", ",".join(dict.fromkeys(metrics.values()))]
    finished = driver.run("profile", plan.entries(cases), seed=1, tool=tool, timeout_s=900)
    if finished.exit_status or finished.outcomes is None or REFUSED in finished.output:
        raise _failure(finished.output or finished.last_words())
    # The driver says how many launches it let the profiler see. For a call that it cannot capture
    # in a graph it gives no count, so we use the count from the timed run.
    profiled = {outcome["case"]: outcome["launch_count"] for outcome in finished.outcomes}
    counts = {case: profiled[case.name] or ran[case].get("launch_count", 0) for case in cases}
    launches = {case.name: int(count) for case, count in counts.items() if count}
    main = [int(ran[case].get("main_launch", 0)) for case, count in counts.items() if count]
    if not launches:
        return pd.DataFrame(columns=["case", *counters, *named])
    table = first_launches(finished.output, launches, metrics, main)
    return table.reindex(columns=list(dict.fromkeys([*table.columns, *named])))


@functools.cache
def _listing(ncu: Path, ordinal: int) -> str:
    command = [str(ncu), "--query-metrics", "--devices", str(ordinal)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode or "__" not in done.stdout:
        raise _failure(done.stdout + done.stderr)
    return done.stdout


def choose_metrics(listing: str, wanted: dict[str, str] = COUNTERS) -> dict[str, str]:
    """Each counter's name on this chip, if it has one. ncu does not list those it works out."""
    listed = set(re.findall(r"^\w+", listing, re.MULTILINE))
    return {
        counter: name
        for counter, names in wanted.items()
        for name in reversed(names.split("|"))
        if "__" not in name or name.partition(".")[0] in listed
    }


def _failure(output: str) -> Unavailable:
    if REFUSED in output:
        return Unavailable(NO_PERMISSION)
    lines = output.strip().splitlines() or ["no message"]
    said = without_paths(next((line for line in lines if "ERROR" in line), lines[-1]))
    return Unavailable(f"ncu failed ({said}). Use an ncu that supports this card and driver.")


def first_launches(
    output: str, launch_counts: dict[str, int], metrics: dict[str, str], main: list[int] | int = 0
) -> pd.DataFrame:
    """ncu lists launches in order, and the driver says how many each case made.

    `main` is the launch to take of each, where that is not its first.
    """
    lines = [line for line in output.splitlines() if line.startswith('"')]
    if len(lines) - 2 != sum(launch_counts.values()):  # a heading and a row of units
        raise Unavailable(
            f"ncu reported {max(len(lines) - 2, 0)} launches of {sum(launch_counts.values())}. "
            "Use an ncu that supports this card and driver."
        )
    report = pd.read_csv(io.StringIO("\n".join(lines)), skiprows=[1], thousands=",")
    counts = pd.Series(launch_counts)
    first = report.iloc[(counts.cumsum() - counts).to_numpy() + main].reset_index(drop=True)
    values = first.reindex(columns=list(metrics.values())).set_axis(list(metrics), axis=1)
    table: pd.DataFrame = values.apply(pd.to_numeric, errors="coerce")
    table.insert(0, "case", list(launch_counts))
    return table
