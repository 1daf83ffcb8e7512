"""Hardware counters from Nsight Compute. No time is ever taken from a profiled launch."""

import io

import pandas as pd

from reduction_lab.cases import Case
from reduction_lab.driver import Driver
from reduction_lab.evidence.stage import Unavailable, require_tool, without_paths
from reduction_lab.planning import StudyPlan
from reduction_lab.quantities import COUNTERS
from reduction_lab.toolchain import Toolchain

OPTIONS = (
    "--clock-control", "none", "--profile-from-start", "off", "--csv", "--page", "raw",
    "--print-units", "base", "--print-metric-instances", "none",
    "--metrics", ",".join(COUNTERS.values()),
)  # fmt: skip
NO_PERMISSION = (
    "the driver refused access to the counters (ERR_NVGPUCTRPERM). Run as root, or load the "
    "nvidia module with NVreg_RestrictProfilingToAdminUsers=0, and measure again."
)


def wanted(plan: StudyPlan, ran: pd.DataFrame) -> list[Case]:
    launching = set(ran.index[ran["launch_count"] > 0])
    return [case for case in plan.counted_cases() if case.name in launching]


def collect(driver: Driver, toolchain: Toolchain, ran: pd.DataFrame) -> pd.DataFrame:
    cases = wanted(driver.plan, ran)
    if not cases:
        return pd.DataFrame(columns=["case", *COUNTERS])
    ncu = require_tool("ncu", toolchain, "Nsight Compute")
    finished = driver.run("profile", cases, seed=1, tool=[ncu, *OPTIONS], timeout_s=900)
    if "ERR_NVGPUCTRPERM" in finished.output:
        raise Unavailable(NO_PERMISSION)
    if finished.exit_status or finished.outcomes is None:
        errors = [line for line in finished.output.splitlines() if "ERROR" in line]
        said = without_paths(errors[0] if errors else finished.last_words())
        raise Unavailable(f"ncu failed ({said}). Use an ncu that supports this card and driver.")
    launches = finished.outcomes.set_index("case")["launch_count"].dropna()
    return first_launches(finished.output, {str(k): int(v) for k, v in launches.items()})


def first_launches(output: str, launch_counts: dict[str, int]) -> pd.DataFrame:
    """ncu lists launches in order, and the driver says how many each case made."""
    lines = [line for line in output.splitlines() if line.startswith('"')]
    if len(lines) - 2 != sum(launch_counts.values()):  # a heading and a row of units
        raise Unavailable(
            f"ncu reported {max(len(lines) - 2, 0)} launches of {sum(launch_counts.values())}. "
            "Use an ncu that supports this card and driver."
        )
    report = pd.read_csv(io.StringIO("\n".join(lines)), skiprows=[1], thousands=",")
    counts = pd.Series(launch_counts)
    first = report.iloc[(counts.cumsum() - counts).to_numpy()].reset_index(drop=True)
    values = first.reindex(columns=list(COUNTERS.values())).set_axis(list(COUNTERS), axis=1)
    table: pd.DataFrame = values.apply(pd.to_numeric, errors="coerce")
    table.insert(0, "case", list(launch_counts))
    return table
