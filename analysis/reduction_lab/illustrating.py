"""Every figure of a set of results."""

from collections.abc import Iterator, Mapping

from reduction_lab import drawing, overview, palette, series
from reduction_lab.results import Result
from reduction_lab.schema import Study


def figures(results: list[Result], known: Mapping[str, Study]) -> Iterator[tuple[str, str]]:
    """File name and SVG. Colours follow all known studies, whichever were measured."""
    styles = palette.assign(({r.name: r.study for r in results} | dict(known)).values())
    for name, own in overview.by_study(results).items():
        for figure in own[0].study.figures:
            svg = drawing.draw(figure, series.panels(figure, own), styles)
            yield figure.file(name), svg
