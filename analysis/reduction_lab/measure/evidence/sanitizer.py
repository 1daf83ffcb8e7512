"""compute-sanitizer over every kernel of a study, on small inputs with ragged ends."""

import concurrent.futures
import dataclasses
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from reduction_lab.core.errors import LabError
from reduction_lab.core.privacy import without_paths
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence.stage import Unavailable, require_tool
from reduction_lab.measure.planning import Entry, StudyPlan
from reduction_lab.study import tensors
from reduction_lab.study.cases import Case
from reduction_lab.study.quantities import SANITIZERS

# One block, a few, and enough for every way of finishing.
SMALL_BYTES = (3_000, 150_000, 700_000)
MAX_BLOCKS = 24
# `repeats` only lengthens a microbenchmark, which racecheck would take minutes over.
IRRELEVANT = ("input", "eviction", "grid", "sms", "repeats")
# racecheck begins with how many it printed, and gives the real counts in brackets.
SUMMARY = re.compile(r"ERROR SUMMARY: (\d+)|RACECHECK SUMMARY: .*\((\d+) errors?, (\d+) warn")
REFUSED = re.compile(r"not supported|Failed to initialize|Unable to|terminated before first", re.I)
RACE = re.compile(r"(Error|Warning): (Race reported.*(?:\n=+ +and .*)?)")
# racecheck does not follow the atomics with which cooperative groups join several warps.
LIBRARY_HEADERS = re.compile(r"\b(reduce|scan|sync|memory)\.h:")
LINE = re.compile(r"\.\w+:\d+")  # a finding in a compiled library, such as cuBLAS, names none
RACECHECK_ELEMENTS = 1 << 15
COLUMNS = ["case", *SANITIZERS, "first_finding"]


def shrink(case: Case) -> Case:
    """A stand-in small enough for racecheck. Cases that differ only in scale share one."""
    kept = tuple(pair for pair in case.parameters if pair[0] not in IRRELEVANT)
    if case.protocol == "outcome":
        return dataclasses.replace(case, parameters=kept)
    size = next((size for size in SMALL_BYTES if case.bytes <= 2 * size), SMALL_BYTES[-1])
    if case.block is not None:  # a kernel that is told its block has one shape at every size
        size = SMALL_BYTES[1]
    n = size * case.n // case.bytes + 1 if case.n else 0
    if case.shape == "length":
        kept = tuple((dict(kept) | {"length": min(case.options["length"], n // 3)}).items())
    if case.task == "axes":
        sizes = tensors.shrunk(case.options["shape"], n)
        n, kept = (
            math.prod(sizes),
            tuple((dict(kept) | {"shape": "x".join(map(str, sizes))}).items()),
        )
    return dataclasses.replace(
        case,
        n=n,
        grid=None if case.grid is None and "grid" not in case.options else MAX_BLOCKS,
        protocol="sample" if case.protocol in ("sample", "traced") else "cold",
        parameters=kept,
        is_twin=False,
    )


def studies_at_once(driver: Driver) -> int:
    """The tools spend most of their time on the host, but each process takes device memory."""
    return 5 if driver.is_roomy else 1


def collect(driver: Driver, plan: StudyPlan, ran: dict[Case, Entry]) -> pd.DataFrame:
    ran = {case: row for case, row in ran.items() if not plan.module(case).python}
    suspect = {case.kernel for case, row in ran.items() if allowed(row)}
    stand_ins: dict[str, list[Case]] = {}
    for small in dict.fromkeys(map(shrink, ran)):
        stand_ins.setdefault(small.kernel, []).append(small)

    # A finding can end the process, so a kernel that may have some gets one to itself.
    together = sorted(stand_ins.keys() - suspect)
    batches = [[kernel] for kernel in sorted(suspect)] + ([together] if together else [])
    found: dict[tuple[str, str], tuple[int, str]] = {}

    def examine(tool: str, kernels: list[str]) -> None:
        batch = [case for kernel in kernels for case in stand_ins[kernel]]
        count, first = _run(driver, tool, plan.entries(batch))[:2]
        if count and len(kernels) > 1:
            for kernel in kernels:
                examine(tool, [kernel])
        else:
            found.update({(kernel, tool): (count, first) for kernel in kernels})

    at_once = 1 if driver.exclusive else 2 * len(SANITIZERS)
    with concurrent.futures.ThreadPoolExecutor(at_once) as pool:
        for job in [pool.submit(examine, tool, batch) for batch in batches for tool in SANITIZERS]:
            job.result()

    def row(case: Case) -> list[object]:
        results = [found[case.kernel, tool] for tool in SANITIZERS]
        first = next((text for count, text in results if count), "")
        return [case.name, *(count for count, _ in results), first]

    return pd.DataFrame(map(row, ran), columns=COLUMNS)


def races(driver: Driver, plan: StudyPlan, case: Case) -> tuple[str, str]:
    """The first error and the first warning of racecheck, each empty if there is none.

    A race between warps is an error, and one within a warp is a warning. The optimiser may move a
    load out of its branch, which racecheck reports too. So an error must also show without it.
    """
    error, warning = _first_races(driver, plan, case)
    if not error:
        return error, warning
    flags = {"flags": f"{case.axes['flags']} -G"}
    unoptimised = dataclasses.replace(case, parameters=tuple((case.options | flags).items()))
    try:
        driver.programs.compile(plan.module(unoptimised))
    except LabError:
        return error, warning
    if _first_races(driver, plan, unoptimised)[0]:
        return error, warning
    return "", f"{error}. It is gone in a build with -G, so the optimiser may have moved a load"


def _first_races(driver: Driver, plan: StudyPlan, case: Case) -> tuple[str, str]:
    row = int(case.options.get("length", 0))
    ragged = max(min(case.n, RACECHECK_ELEMENTS + 1), row)
    whole_blocks = max(min(case.n, RACECHECK_ELEMENTS), row)  # for a kernel that takes no size
    small = [dataclasses.replace(case, n=n, protocol="sample") for n in {ragged, whole_blocks}]
    output = _run(driver, "racecheck", plan.entries(small), print_limit=50)[2]
    found = [
        (kind, _brief(" ".join(text.replace("=", "").split())))
        for kind, text in RACE.findall(output)
    ]
    own = [(k, text) for k, text in found if LINE.search(text) and not LIBRARY_HEADERS.search(text)]
    error, warning = (
        next((text for k, text in own if k == kind), "") for kind in ("Error", "Warning")
    )
    return error, warning


def _run(
    driver: Driver, tool: str, cases: list[Entry], print_limit: int = 4
) -> tuple[int, str, str]:
    """The number of findings, the first of them, and all that the tool printed."""
    package = "the CUDA Toolkit's compute-sanitizer"
    program = require_tool("compute-sanitizer", driver.build.toolchain, package)
    options = ["--tool", tool, "--print-limit", str(print_limit), "--show-backtrace", "no"]
    finished = driver.run("sanitize", cases, seed=1, tool=[program, *options], timeout_s=900)
    count, first = read_findings(finished.output)
    if count is None or REFUSED.search(first) or (count == 0 and finished.outcomes is None):
        raise Unavailable(
            f"compute-sanitizer could not run ({first or without_paths(finished.last_words())}). "
            "Use one that supports this card and driver."
        )
    return count, first, finished.output


def read_findings(output: str) -> tuple[int | None, str]:
    """How many there are, or None if the tool never got that far, and the first one's words."""
    summary = SUMMARY.search(output)
    lines = [line.lstrip("= ") for line in output.splitlines() if line.startswith("=====")]
    said = [line for line in lines if line and not re.match("COMPUTE-SANITIZER|.* SUMMARY", line)]
    count = sum(map(int, summary.groups("0"))) if summary else None
    return count, _brief(said[0]) if said else ""


def _brief(finding: str) -> str:
    """Without the function's name, which can run to pages."""
    return without_paths(re.sub(r" at .*?\+0x[0-9a-f]+ in ", " in ", finding))


def allowed(row: Mapping[Any, Any]) -> Sequence[str]:
    """The tools that may have findings in a case's kernel."""
    if row.get("undefined") == 1:
        return SANITIZERS
    return ["racecheck"] if row.get("racecheck_excuse") else []


def faults(rows: Iterable[Mapping[Any, Any]]) -> list[str]:
    """Every other finding. A row is a case's outcome joined with its findings."""
    return sorted(
        {
            f"{row['kernel']}: {row['first_finding']}"
            for row in rows
            if any(row.get(tool, 0) > 0 for tool in SANITIZERS if tool not in allowed(row))
        }
    )
