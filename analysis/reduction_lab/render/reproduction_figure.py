"""Every published ratio beside ours, with a panel for each card."""

import dataclasses

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from reduction_lab.core.statistics import NO_INTERVAL, Interval
from reduction_lab.core.wording import card_name
from reduction_lab.judge import claims
from reduction_lab.judge.reproduction import MARGIN
from reduction_lab.render.palette import COLOURS
from reduction_lab.store.study_result import Result
from reduction_lab.study import lessons

FILE = "reproduction.svg"
ROW_IN = 0.19


@dataclasses.dataclass(frozen=True)
class Row:
    card: str
    label: str
    published: float
    scaled: Interval
    whole: Interval
    reproduction: str


def rows_of(results: list[Result]) -> list[Row]:
    return [
        Row(
            card_name(result.device.name),
            found.claim.label or found.claim.id,
            published,
            found.scaled.effect if found.scaled else NO_INTERVAL,
            found.effect,
            found.reproduction or "not measured",
        )
        for result in sorted(results, key=lambda result: lessons.place_of(result.name))
        for found in claims.decide(result)
        if (published := found.claim.published or 0) > 0 and found.claim.checks[0].scale == "ratio"
    ]


def _draw(axes: Axes, rows: list[Row], labels: list[str]) -> None:
    places = [labels.index(row.label) for row in rows]
    published = [row.published for row in rows]
    axes.barh(
        places, [2 * MARGIN * value for value in published], height=0.8, color="#cccccc",
        left=[(1 - MARGIN) * value for value in published], label=f"published, ±{MARGIN:.0%}",
    )  # fmt: skip
    axes.vlines(published, [y - 0.4 for y in places], [y + 0.4 for y in places], "black", lw=0.7)
    for label, intervals, shift, marker, colour in (
        ("ours, on as many SMs", [row.scaled for row in rows], -0.14, "o", COLOURS[0]),
        ("ours, on the whole GPU", [row.whole for row in rows], 0.14, "D", COLOURS[1]),
    ):
        errors = [[i.estimate - i.low for i in intervals], [i.high - i.estimate for i in intervals]]
        axes.errorbar(
            [i.estimate for i in intervals], [y + shift for y in places], xerr=errors, fmt=marker,
            color=colour, markersize=2.8, elinewidth=0.6, label=label,
        )  # fmt: skip
    axes.axvline(1, color="black", linewidth=0.5)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    grades = axes.secondary_yaxis("right")
    grades.set_yticks(places, [row.reproduction for row in rows], fontsize="small")
    grades.tick_params(length=0)
    grades.spines["right"].set_visible(False)


def canvas_of(rows: list[Row], width: float) -> Canvas:
    cards = list(dict.fromkeys(row.card for row in rows))
    labels = list(dict.fromkeys(row.label for row in rows))
    canvas = Canvas(figsize=(width, 0.85 + ROW_IN * len(labels)), layout="constrained")
    grid = canvas.subplots(1, len(cards), squeeze=False, sharex=True, sharey=True)
    for axes, card in zip(grid.flat, cards, strict=True):
        _draw(axes, [row for row in rows if row.card == card], labels)
        axes.set(title=card, xlabel="ratio")
    canvas.legend(
        *canvas.axes[0].get_legend_handles_labels(), ncols=3, loc="outside upper center",
        frameon=False, columnspacing=1, handletextpad=0.4, borderpad=0,
    )  # fmt: skip
    return canvas
