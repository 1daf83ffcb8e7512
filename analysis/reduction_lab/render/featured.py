"""Which cards the prose is about: those of the outline. Any others get tables of their own."""

import collections

from reduction_lab.store.study_result import Result
from reduction_lab.study import outline

STAND_INS = 2


def has_counters(result: Result) -> bool:
    return any("warps" in row for row in result.rows.values())


def _fullest(results: list[Result]) -> list[str]:
    coverage: collections.Counter[str] = collections.Counter()
    for result in results:
        coverage[result.gpu] += 1 + has_counters(result)
    return [gpu for gpu, _ in coverage.most_common(STAND_INS)]


def cards(results: list[Result]) -> list[str]:
    """If none of those has a result here, the cards that measured most."""
    named = outline.read().gpus
    return [gpu for gpu in named if any(r.gpu == gpu for r in results)] or _fullest(results)


def presented(results: list[Result]) -> list[Result]:
    """Each study on the featured cards, or on others if none of them measured it."""
    shown, featured = [], cards(results)
    for name in sorted({result.name for result in results}):
        own = {result.gpu: result for result in results if result.name == name}
        shown += [
            own[gpu] for gpu in [g for g in featured if g in own] or _fullest([*own.values()])
        ]
    return shown


def quoted(results: list[Result]) -> list[Result]:
    """The text and its figures are of the first card."""
    first = cards(results)[0]
    return [result for result in results if result.gpu == first]
