"""One study as measured on one card: any quantity of any case, or the reason it is missing."""

import dataclasses
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from reduction_lab.core import expressions, statistics
from reduction_lab.core.device import Device
from reduction_lab.store.manifest import Setup, StudyRecord
from reduction_lab.study.cases import SMS, Case
from reduction_lab.study.quantities import AVERAGED_PROTOCOLS, DERIVED, DEVICE, TIMING
from reduction_lab.study.schema import Study

T = TypeVar("T")
OUTCOME_WORDS = {"ok": "completed", "wrong": "wrong result", "skipped": "not launched"}


class Missing(Exception):
    """A quantity was not measured. The message says why."""


class Skipped(Missing):
    """The card could not run the case."""


@dataclasses.dataclass(frozen=True, eq=False)  # so that what is worked out from one can be cached
class Result:
    name: str
    study: Study
    gpu: str
    run: str
    device: Device
    setup: Setup
    record: StudyRecord
    rows: dict[Case, dict[str, Any]]
    """Each case's outcome and evidence, without the empty cells."""
    times: dict[Case, NDArray[np.float64]]
    """Each process's median, in microseconds."""
    tick_us: float = 0
    """The step of the events' clock."""
    as_measured: Study | None = None
    """The study file of the day, where today's has taken its place."""
    home: Path | None = None
    """The folder that holds its run."""

    @property
    def cases(self) -> list[Case]:
        return list(self.rows)

    @functools.cached_property
    def half_a_tick_later(self) -> "Result":
        """As far as rounding alone can have moved a time that events took."""
        steps = {
            case: self.tick_us / 2 * (case.protocol not in AVERAGED_PROTOCOLS)
            for case in self.times
        }
        return dataclasses.replace(self, times={c: t + steps[c] for c, t in self.times.items()})

    @functools.cached_property
    def _kept(self) -> dict[tuple[object, ...], object]:
        return {}

    def kept(self, work_out: Callable[[], T], *definitions: BaseModel) -> T:
        """Works out a figure or an effect only once. Its definitions cannot be hashed."""
        key = tuple((type(own), own.model_dump_json()) for own in definitions)
        if key not in self._kept:
            self._kept[key] = work_out()
        return cast(T, self._kept[key])

    def time(self, case: Case) -> statistics.Interval:
        times, later = self.times[case], self.half_a_tick_later.times[case]
        return statistics.resolved_interval(times, [later])

    def evaluate(self, formula: str, case: Case, **given: Any) -> Any:
        names = (name for name in expressions.free_names(formula) if name not in given)
        with np.errstate(all="ignore"):
            value = expressions.evaluate(formula, {n: self.value(case, n) for n in names} | given)
        if isinstance(value, np.ndarray | np.floating) and not np.isfinite(value).all():
            raise Missing(f"{formula} divides by zero")
        return value

    def value(self, case: Case, quantity: str) -> Any:
        """Times are arrays with one value a process. Everything else is a single value."""
        if formula := self.study.models.get(quantity):
            return self.evaluate(formula, case)
        return self._built_in(case, quantity)

    def _built_in(self, case: Case, quantity: str) -> Any:
        row = self.rows[case]
        if formula := DERIVED.get(quantity):
            parts = {name: self._built_in(case, name) for name in expressions.free_names(formula)}
            return self.evaluate(formula, case, **parts)
        if quantity == "peak_gb_per_s" and not self.device.peak_gb_per_s:
            raise Missing("this card does not report its memory's bandwidth")
        if quantity in DEVICE:
            return getattr(self.device, quantity)
        if f"launched_{quantity}" in row:
            return int(row[f"launched_{quantity}"])
        if case.axes.get(quantity) is not None:
            return case.axes[quantity]
        if quantity == SMS:
            return self.device.sm_count
        if quantity == "outcome":
            return OUTCOME_WORDS.get(row["status"], row["status"])
        if quantity == "note":
            return row.get("note") or row.get("detail", "")
        if row["status"] == "skipped":
            raise Skipped(f"{case.name} was skipped: {row.get('detail')}")
        if quantity in ("completed", "deadlocked"):
            return int(row["status"] == ("ok" if quantity == "completed" else "deadlock"))
        if quantity in TIMING and case in self.times:
            times = self.times[case]
            return times if quantity == "time" else case.bytes_read / times / 1e3
        if (column := self.study.column_of(quantity)) in row:
            return row[column]
        raise Missing(self._why_missing(case, quantity))

    def _why_missing(self, case: Case, quantity: str) -> str:
        stage = self.study.stage_of(quantity)
        if stage in self.record.gaps:
            return f"no {stage}: {self.record.gaps[stage]}"
        if stage and f"{stage}.csv" not in self.record.files:
            return f"no {stage} in this run: measure again without --no-evidence."
        if quantity in self.study.counters:
            metric = self.study.counters[quantity]
            return f"this run has no {metric}. Check the name with `ncu --query-metrics`."
        return f"{case.name} has no {quantity}: {self.rows[case].get('detail', 'not recorded')}"


def present(value: Any) -> bool:
    return (
        value is not None and value != "" and not (isinstance(value, float) and math.isnan(value))
    )
