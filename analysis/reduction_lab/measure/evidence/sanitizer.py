"""compute-sanitizer over every kernel of a study, on small inputs with ragged ends."""

import collections
import concurrent.futures
import dataclasses
import itertools
import math
import os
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
BATCH_CASES = 60  # fewer are not worth another process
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
    # Resident blocks take several tiles of a small input only if they have few SMs.
    dropped = {*IRRELEVANT} - ({"sms"} if "resident_blocks" in case.imposed else set())
    kept = tuple(pair for pair in case.parameters if pair[0] not in dropped)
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
        protocol="sample" if case.protocol in ("sample", "rotating", "traced") else "cold",
        parameters=kept,
        is_twin=False,
    )


def collect(driver: Driver, plan: StudyPlan, ran: dict[Case, Entry]) -> pd.DataFrame:
    ran = {case: row for case, row in ran.items() if not plan.module(case).python}
    suspect = {case.kernel for case, row in ran.items() if allowed(row)}
    stand_ins = sorted(dict.fromkeys(map(shrink, ran)), key=lambda case: case.kernel)
    cores = len(os.sched_getaffinity(0))
    # The tools spend most of their time on the host, but each process takes device memory.
    at_once = 1 if driver.exclusive else max(cores, 4) if driver.is_roomy else len(SANITIZERS)

    # A finding can end the process, so a kernel that may have some gets one to itself.
    together = [case for case in stand_ins if case.kernel not in suspect]
    size = max(BATCH_CASES, math.ceil(len(together) / max(at_once // 2, 1)))
    batches = [together[first : first + size] for first in range(0, len(together), size)]
    batches += _by_kernel([case for case in stand_ins if case.kernel in suspect])
    found: dict[tuple[str, str], list[tuple[int, str]]] = collections.defaultdict(list)

    def examine(tool: str, batch: list[Case]) -> None:
        count, first = _run(driver, tool, plan.entries(batch))[:2]
        if count and len(parts := _by_kernel(batch)) > 1:
            for part in parts:
                examine(tool, part)
        elif count:
            found[batch[0].kernel, tool].append((count, first))

    slowest_first = sorted(SANITIZERS, key=lambda tool: tool != "racecheck")
    with concurrent.futures.ThreadPoolExecutor(at_once) as pool:
        jobs = [pool.submit(examine, tool, batch) for tool in slowest_first for batch in batches]
        try:
            for job in jobs:
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)

    def row(case: Case) -> list[object]:
        results = [found[case.kernel, tool] for tool in SANITIZERS]
        first = next((text for own in results for _, text in own), "")
        return [case.name, *(sum(count for count, _ in own) for own in results), first]

    return pd.DataFrame(map(row, ran), columns=COLUMNS)


def _by_kernel(cases: list[Case]) -> list[list[Case]]:
    return [[*own] for _, own in itertools.groupby(cases, lambda case: case.kernel)]


def races(driver: Driver, plan: StudyPlan, case: Case, takes_one_size: bool) -> tuple[str, str]:
    """The first error and the first warning of racecheck, each empty if there is none.

    A race between warps is an error, and one within a warp is a warning. The optimiser may move a
    load out of its branch, which racecheck reports too. So an error must also show without it.
    """
    row = int(case.options.get("length", 0))
    # One size is ragged, and the other is whole blocks for a kernel that is told no size.
    small = {max(min(case.n, RACECHECK_ELEMENTS + extra), row) for extra in (0, 1)}
    sizes = {case.n} if takes_one_size else small
    error, warning = _first_races(driver, plan, case, sizes)
    if not error:
        return error, warning
    flags = {"flags": f"{case.axes['flags']} -G"}
    unoptimised = dataclasses.replace(case, parameters=tuple((case.options | flags).items()))
    try:
        driver.programs.compile(plan.module(unoptimised))
    except LabError:
        return error, warning
    if _first_races(driver, plan, unoptimised, sizes)[0]:
        return error, warning
    return "", f"{error}. It is gone in a build with -G, so the optimiser may have moved a load"


def _first_races(driver: Driver, plan: StudyPlan, case: Case, sizes: set[int]) -> tuple[str, str]:
    cases = [dataclasses.replace(case, n=n, protocol="sample") for n in sizes]
    output = _run(driver, "racecheck", plan.entries(cases), print_limit=50)[2]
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
