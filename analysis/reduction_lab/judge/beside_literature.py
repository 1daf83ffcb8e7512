"""Other people's numbers, beside ours at the same setting."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from reduction_lab.core import statistics
from reduction_lab.core.errors import LabError
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study.cases import select_one
from reduction_lab.study.literature import SETTING, Row, published_rows
from reduction_lab.study.schema import Comparison, Selector

IN_OUR_TERMS = {"us": "time", "ms": "time / 1000", "GB/s": "gb_per_s"}
COLUMNS = [
    "gpu", "study", "source", "device", *SETTING, "metric", "unit", "published", "ours",
    "published_speedup", "our_speedup", "published_fraction_of_peak", "our_fraction_of_peak",
]  # fmt: skip


def _setting(row: Row) -> Selector:
    return {axis: row[axis] for axis in SETTING if axis in row}


def time_us(row: Row) -> float:
    """In the source's own time. Every row with a throughput is of 4-byte elements."""
    if row["metric"] == "throughput":
        return float(4 * row["n"] / row["value"] / 1e3)
    scale = {"us": 1, "ms": 1000}.get(row["unit"], math.nan)
    return float(row["value"] * scale)


def rows_of(comparison: Comparison) -> list[Row]:
    """A source's rows, with the speed-up over its own baseline where it has one."""
    rows = [
        row
        for row in published_rows()
        if row["source"] == comparison.source
        and row["kernel"] in (comparison.kernels or [row["kernel"]])
    ]

    def speedup(row: Row) -> float:
        kernel = (comparison.relative_to or {}).get("kernel")
        for other in rows:
            same = all(other.get(key) == row.get(key) for key in ("device", "n", "metric"))
            if same and other["kernel"] == kernel:
                return time_us(other) / time_us(row)
        return math.nan

    return [row | {"published_speedup": speedup(row)} for row in rows]


def _ours(comparison: Comparison, row: Row, result: Result) -> Row:
    def mean(values: Any) -> float:
        return statistics.ratio_interval(values).estimate

    selector = _setting(row) | comparison.at
    case = select_one(result.cases, selector, result.device)
    given, ours = {}, {}
    if comparison.relative_to:
        baseline = select_one(result.cases, selector | comparison.relative_to, result.device)
        given["baseline"] = result.value(baseline, "time")
    formula = comparison.metrics.get(row["metric"]) or IN_OUR_TERMS[row["unit"]]
    ours["ours"] = mean(result.evaluate(formula, case, **given))
    if row["unit"] in IN_OUR_TERMS:
        if given:
            ours["our_speedup"] = mean(given["baseline"] / result.value(case, "time"))
        if case.n:
            ours["our_fraction_of_peak"] = mean(result.value(case, "fraction_of_peak"))
    return ours


def _compare(result: Result) -> Iterator[Row]:
    for comparison in result.study.literature:
        for row in rows_of(comparison):
            made = row | {"gpu": result.gpu, "study": result.name, "published": row["value"]}
            if "peak_gb_per_s" in row:
                speed = 4 * row["n"] / time_us(row) / 1e3
                made["published_fraction_of_peak"] = speed / row["peak_gb_per_s"]
            try:
                yield made | _ours(comparison, row, result)
            except (Missing, LabError):
                yield made


def comparison_table(results: Iterable[Result]) -> pd.DataFrame:
    return pd.DataFrame((row for result in results for row in _compare(result)), columns=COLUMNS)
