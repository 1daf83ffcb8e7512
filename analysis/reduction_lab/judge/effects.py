"""An effect's value and interval."""

import re
import types
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reduction_lab.core import expressions, statistics
from reduction_lab.core.errors import LabError
from reduction_lab.core.statistics import Interval
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study import pairing, walks
from reduction_lab.study.cases import Case
from reduction_lab.study.schema import Effect

Grid = NDArray[np.float64]  # a row for each process, a column for each point


def _side_by_side(*values: Grid) -> Grid:
    processes = max(map(len, values))
    return np.hstack([np.broadcast_to(grid, (processes, grid.shape[1])) for grid in values])


def _extreme(values: Grid, choose: Any) -> Grid:
    """Picks the point by its mean. Each process's own extreme would mostly measure noise."""
    return values[:, [choose(values.mean(axis=0))]]


def _lesser(*values: Grid) -> Grid:
    """At each point, whichever is the least by its mean."""
    stacked = np.stack(np.broadcast_arrays(*map(np.atleast_2d, values)))
    return np.asarray(np.choose(stacked.mean(axis=1).argmin(axis=0), stacked))


def _geomean(values: Grid, group: int = 0) -> Grid:
    """Of all the points, or of each `group` consecutive ones."""
    grouped = values.reshape(len(values), -1, group or values.shape[1])
    return np.asarray(np.exp(np.log(grouped).mean(axis=2)))


def _crossing(axis: Grid, ratios: Grid) -> Grid:
    """The first point on `axis` from which the ratio stays under 1."""
    order = np.argsort(axis[0])
    under = np.log(ratios).mean(axis=0)[order] < 0
    staying = np.flatnonzero(np.logical_and.accumulate(under[::-1])[::-1])
    if staying.size == 0:
        raise Missing("the ratio does not end below 1")
    return axis[:1, [order[staying[0]]]]


AGGREGATES: dict[str, Callable[..., Grid]] = {
    "geomean": _geomean,
    "least": lambda *values: _extreme(_side_by_side(*values), np.argmin),
    "most": lambda *values: _extreme(_side_by_side(*values), np.argmax),
    "crossing": _crossing,
    "min": _lesser,
}
EVERY_POINT = AGGREGATES | dict.fromkeys(["least", "most"], _side_by_side)


def cases_of(effect: Effect, result: Result, stages: walks.Stages = ()) -> dict[str, list[Case]]:
    try:
        bound = pairing.bind(effect, result.cases, result.device)
        bound = {name: [walks.after(stages, case) for case in own] for name, own in bound.items()}
    except LabError as error:
        raise Missing(f"the run has other cases than the study now names: {error}") from None
    if any(case not in result.rows for own in bound.values() for case in own):
        raise Missing("the run did not measure these stages")
    return bound


def estimate(effect: Effect, result: Result, stages: walks.Stages = ()) -> Interval:
    """Raises Missing if the run lacks a case or a quantity."""
    return result.kept(lambda: _estimate(effect, result, stages), effect, *stages)


def _estimate(effect: Effect, result: Result, stages: walks.Stages) -> Interval:
    bound = cases_of(effect, result, stages)
    names, later = (_names(effect, bound, r) for r in (result, result.half_a_tick_later))
    readings = [names, *(names | {name: later[name]} for name in names)]
    [picked] = _intervals(effect, readings, AGGREGATES)
    extremes = re.findall(r"\b(least|most)\s*\(", effect.effect)
    if len(extremes) != 1:
        return picked
    # The least of several points is past a threshold only if every one of them is.
    points = _intervals(effect, readings, EVERY_POINT)
    ends = [Interval(*map(end, zip(*points, strict=True))) for end in (min, max)]
    # Arithmetic around the call may have turned it over, so the picked point says which end it is.
    ends = ends if extremes == ["least"] else ends[::-1]
    return min(ends, key=lambda end: abs(end.estimate - picked.estimate))


def _names(effect: Effect, bound: dict[str, list[Case]], result: Result) -> dict[str, Any]:
    names = {name: types.SimpleNamespace() for name in bound}
    for name, quantity in expressions.attributes(effect.effect):
        columns = [np.atleast_1d(result.value(case, quantity)) for case in bound[name]]
        setattr(names[name], quantity, np.stack(columns, axis=1).astype(float))
    return names


def _intervals(
    effect: Effect, readings: list[dict[str, Any]], functions: dict[str, Callable[..., Grid]]
) -> list[Interval]:
    """One for each point that is left. The first reading is the measured one."""
    with np.errstate(all="ignore"):
        grids = [np.atleast_2d(expressions.evaluate(effect.effect, r, functions)) for r in readings]
    if not np.isfinite(grids[0]).all():
        raise Missing(f"{effect.effect} divides by zero")
    return [
        statistics.resolved_interval(values, moved, effect.scale == "ratio")
        for values, *moved in zip(*(grid.T for grid in grids), strict=True)
    ]
