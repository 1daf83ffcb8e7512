"""Working out a figure's points from a result. Nothing here draws."""

import dataclasses
import math
import re

from reduction_lab.core import statistics
from reduction_lab.core.errors import LabError
from reduction_lab.core.statistics import Interval
from reduction_lab.core.wording import card_name
from reduction_lab.judge import beside_literature
from reduction_lab.render.figures.panels import AS_PUBLISHED, Panel, Point
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study import imposed, literature, pairing
from reduction_lab.study.cases import SMS, Case, Index, case_labels, comparable, listed, select
from reduction_lab.study.schema import Figure, Selector


def our_panels(figure: Figure, result: Result) -> list[Panel]:
    points = [*result.kept(lambda: _points(figure, result), figure)]
    for theirs in _published(figure, result, []) if figure.x else ():  # more lines among ours
        several = figure.x != "kernel" and len({point.kernel for point in theirs.points}) > 1
        for point in theirs.points:
            label = f"{point.kernel}, " * several + theirs.title
            points.append(dataclasses.replace(point, label=label))
    panel = Panel(card_name(result.device.name), points, marks=_marks(figure, result))
    return _by_share(panel) if figure.stepwise else [panel]


def their_panels(figure: Figure, result: Result) -> list[Panel]:
    if not figure.literature or figure.x:
        return []
    return _published(figure, result, [] if figure.stepwise else _points(figure, result))


def _line_labels(cases: list[Case]) -> dict[Case, str]:
    """With kernels along the axis, a line is whatever tells one kernel's cases apart."""
    labels = {}
    for kernel in {case.kernel for case in cases}:
        for case, label in case_labels([c for c in cases if c.kernel == kernel]).items():
            said = re.sub(r"sms=(\d+)", r"\1 SMs", label.removeprefix(kernel).strip())
            labels[case] = said or "whole GPU"
    return labels


def _points(figure: Figure, result: Result) -> list[Point]:
    cases = pairing.shown_cases(figure.where, result.cases, result.device)
    by_kernel = figure.x == "kernel"
    labels = _line_labels(cases) if by_kernel else case_labels(cases, (figure.x or "",))
    staged: Selector = {imposed.AXIS: [*{case.axes.get(imposed.AXIS) for case in cases}]}
    for label, selector in reversed(figure.labels.items()):
        labels |= dict.fromkeys(select(cases, staged | selector, result.device), label)
    points, index = [], Index(result.cases, result.device)
    for case in cases:
        try:
            baseline = _baseline(figure, case, cases, index)
            if baseline == case and (figure.x or figure.stepwise) and not by_kernel:
                continue
            y = _y(figure, case, baseline, result)
            x = result.value(case, figure.x) if figure.x else None
        except (Missing, LabError):
            continue
        x = case.axes[SMS] if figure.stepwise else x
        points.append(Point(case.kernel, labels[case], x, y))
    return points


def _y(figure: Figure, case: Case, baseline: Case | None, result: Result) -> Interval:
    readings = (result, result.half_a_tick_later)
    own, later = (r.evaluate(figure.y, case) for r in readings)
    if baseline is None:
        return statistics.resolved_interval(own, [later])
    if baseline == case:  # a time's rounding cancels against itself
        return statistics.ratio_interval(own / own)
    top, top_later = (r.evaluate(figure.y, baseline) for r in readings)
    if figure.slowdown:
        return statistics.resolved_ratio(own, later, top, top_later)
    return statistics.resolved_ratio(top, top_later, own, later)


def _baseline(figure: Figure, case: Case, shown: list[Case], every: Index) -> Case | None:
    if figure.stepwise:
        alike = [other for other in shown if other.axes[SMS] == case.axes[SMS]]
        return alike[max(alike.index(case) - 1, 0)]
    if figure.relative_to:
        return pairing.baseline_of(case, figure.relative_to, every)
    return None


def _by_share(panel: Panel) -> list[Panel]:
    """The steps on each share of a card get a column of their own."""
    return [
        Panel(
            f"{panel.title}, {sms} SMs" if sms else panel.title,
            [dataclasses.replace(p, label=p.kernel) for p in panel.points if p.x == sms],
            panel.ours,
        )
        for sms in dict.fromkeys(point.x for point in panel.points) or [None]
    ]


def _marks(figure: Figure, result: Result) -> tuple[Point, ...]:
    """Against the number of SMs, a claim's published figure has a place among ours."""
    return tuple(
        Point("", claim.source_card.name, claim.source_card.sms, Interval(*[claim.published] * 3))
        for claim in result.study.claims
        if figure.x == SMS and claim.id in figure.answered_by
        if claim.source_card and claim.published is not None
    )


def _published(figure: Figure, result: Result, ours: list[Point]) -> list[Panel]:
    """The source's own speed-ups, one panel for each of its cards, under our first labels."""
    labels = {point.kernel: point.label for point in reversed(ours)}
    baseline = figure.x != "kernel" and (figure.relative_to or {}).get("kernel")
    found: dict[tuple[str, str], list[Point]] = {}
    for comparison in result.study.literature:
        wanted = comparison.source in listed(figure.literature or [])
        before: dict[str, float] = {}
        for row in beside_literature.rows_of(comparison) if wanted else []:
            speedup = row["published_speedup"]
            if figure.slowdown:
                speedup = 1 / speedup
            if figure.stepwise:
                speedup /= before.get(row["device"], math.nan)
                before[row["device"]] = row["published_speedup"]
            if not math.isnan(speedup) and not (figure.x and row["kernel"] == baseline):
                y = Interval(speedup, speedup, speedup)
                label = labels.get(row["kernel"], str(row["kernel"]))
                x = literature.setting(row, {figure.x or ""}).get(figure.x or "")
                point = Point(row["kernel"], label, comparable(x), y)
                found.setdefault((row["device"], row["source"]), []).append(point)
    devices = [device for device, _ in found]
    return [
        Panel(device + f" ({source})" * (devices.count(device) > 1) + AS_PUBLISHED, points, False)
        for (device, source), points in found.items()
    ]
