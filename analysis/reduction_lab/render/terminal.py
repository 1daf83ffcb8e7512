"""What `measure` and `bench` print."""

import collections
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from reduction_lab.core.wording import axis_value, number, with_interval
from reduction_lab.judge import cautions, claims, placing
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study import kernel_files
from reduction_lab.study.bench_study import FLOOR, PEERS
from reduction_lab.study.cases import Case

SUPPORTING = ("card_limits", "outside_checks")


def _verdict(found: claims.Judgement) -> tuple[str, str]:
    shown = found.timing or found
    return shown.verdict + "*" * bool(found.timing), number(shown.effect.estimate)


def _claim_line(found: claims.Finding) -> str:
    """An observation has its reproduction in place of a verdict."""
    claim, (verdict, effect) = found.claim, _verdict(found)
    reproduction = found.reproduction or "not measured"
    line = f"  {reproduction if claim.observation else verdict:14} {claim.id:34} {effect:7}"
    if found.scaled:
        verdict, effect = _verdict(found.scaled)
        line += " at the source's scale: " + (
            effect if claim.observation else f"{verdict} {effect}"
        )
    if claim.published is not None:
        graded = "" if claim.observation else f", {reproduction}"
        line += f" (published: {number(claim.published)}{graded})"
    return line.rstrip() + (f" [amended: {found.amended}]" if found.amended else "")


def _tally(words: Iterable[str]) -> str:
    counts = collections.Counter(words).most_common()
    return "; ".join(f"{word}: {count}" for word, count in counts)


def verdicts(results: list[Result]) -> Iterator[str]:
    """A study with no claim gives its times, unless it only serves the others."""
    for result in results:
        if not result.study.claims and (result.name not in SUPPORTING or len(results) < 3):
            yield f"{result.name}, in µs:"
            yield from _columns([[f"  {c.name}", _time(c, result)] for c in result.cases])
    findings = [found for result in results for found in claims.decide(result)]
    yield from map(_claim_line, findings)
    judged = [_verdict(found)[0] for found in findings if not found.claim.observation]
    if judged:
        yield _tally(judged)
    if graded := [found.reproduction for found in findings if found.reproduction]:
        yield f"Published figures: {_tally(graded)}"
    for result in results:
        yield from cautions.wrong_peers(result)
    if any(found.timing for found in findings):
        yield "* By its timing alone. It lacks its cause, since this run has no counters for it."


def _time(case: Case, result: Result) -> str:
    if case in result.times:
        return with_interval(result.time(case))
    return ": ".join(filter(None, (result.rows[case].get(key) for key in ("status", "detail"))))


def _columns(rows: list[list[str]]) -> Iterator[str]:
    """A row's last cell may run on, and sets no width."""
    widths = [
        max((len(row[place]) for row in rows if place < len(row) - 1), default=0)
        for place in range(max(map(len, rows)))
    ]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def bench_table(result: Result, files: Mapping[str, Path]) -> Iterator[str]:
    labels = {name: str(path) for name, path in files.items()} | PEERS
    shown = [case for case in result.cases if case.kernel in labels and not case.is_twin]
    rows = [["kernel", "n", "µs", "95% interval", "GB/s", "share of the floor"]]
    floors = {
        c.n: result.time(c).estimate for c in shown if c.kernel == FLOOR and c in result.times
    }
    for case in sorted(shown, key=lambda case: case.n):
        rows.append([labels[case.kernel], axis_value("n", case.n)])
        if case not in result.times:
            rows[-1].append(f"no time. {_time(case, result)}")
            continue
        time = result.time(case)
        rows[-1] += [
            number(time.estimate),
            f"{number(time.low)} to {number(time.high)}",
            number(case.bytes_read / time.estimate / 1e3),
            f"{floors.get(case.n, math.nan) / time.estimate:.0%}",
        ]
    layout = "".join(f", {k} {v}" for k, v in shown[0].parameters if k in ("length", "lengths"))
    yield f"{result.device.name}: {shown[0].task} of {shown[0].dtype}{layout}; cold, traced"
    yield from _columns(rows)


def _timed(result: Result, files: Mapping[str, Path]) -> Iterator[tuple[Case, str]]:
    for case in result.cases:
        if case.kernel in files and case in result.times:
            yield case, f"{files[case.kernel]} at {axis_value('n', case.n)}"


def rungs(result: Result, files: Mapping[str, Path]) -> Iterator[str]:
    kernels = kernel_files.by_name()
    for case, label in _timed(result, files):
        if rung := placing.nearest_rung(case, result):
            idea = kernel_files.idea(kernels[rung.kernel])
            time = number(result.time(rung).estimate)
            yield f"{label}: the nearest rung is {rung.kernel}, {time} µs. {idea}"


def bounds(result: Result, files: Mapping[str, Path]) -> Iterator[str]:
    for case, label in _timed(result, files):
        try:
            predicted, whole = placing.bound(case, result)
        except Missing as why:
            yield f"{label}: no bound is named: {why}"
            continue
        caveat = "" if whole else " Latency is not weighed, for lack of machine code."
        time = number(predicted.us)
        yield f"{label}: bound by {predicted.bound}; the model gives {time} µs.{caveat}"
