"""What a kernel asks of the card, from its counters and machine code. No time goes into it."""

import dataclasses
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from reduction_lab.store.study_result import Result
from reduction_lab.study import shapes
from reduction_lab.study.cases import Case

Row = dict[str, Any]
# A unit of the card, and the counter of its use.
USE = {
    "issue": "warp_instructions",
    "alu": "alu_instructions",
    "multiply": "multiply_instructions",
    "special": "special_instructions",
    "shared": "l1_wavefronts",
    "barrier": "barrier_unit_instructions",
}
COUNTS = (*USE.values(), "global_loads", "shared_loads", "constant_loads", "l2_bytes_written")
NEEDED = {*COUNTS, "warps", "loads_in_flight", "resident_blocks"}


def elements_a_thread(case: Case, row: Row) -> float:
    return float(case.n / (row["launched_grid"] * row["launched_block"]))


@dataclasses.dataclass(frozen=True)
class Demands:
    """The counted cases of one shape, by the elements that a thread has."""

    counted: dict[float, Row]

    @property
    def code(self) -> Row:
        return next(iter(self.counted.values()))

    @property
    def has_code(self) -> bool:
        """A kernel in Python has counters, but no machine code that we can read."""
        return "loads_in_flight" in self.code

    def a_warp(self, elements: float) -> dict[str, float]:
        """Counts are linear in a thread's elements, down to one round of its loop."""
        low, high = min(self.counted), max(self.counted)
        weight = (max(elements, min(low, 2)) - low) / (high - low) if high > 1.5 * low else 0
        ends = [
            np.array([self.counted[end][count] for count in COUNTS]) / self.counted[end]["warps"]
            for end in (low, high)
        ]
        return dict(zip(COUNTS, np.maximum(ends[0] + weight * (ends[1] - ends[0]), 0), strict=True))


def by_shape(results: Iterable[Result]) -> dict[Hashable, Demands]:
    found: dict[Hashable, Demands] = {}
    for result in results:
        for case in shapes.teaching(result.times):
            if (row := result.rows[case]).keys() >= NEEDED:
                own = found.setdefault(shapes.shape(case, row["launched_block"]), Demands({}))
                own.counted[elements_a_thread(case, row)] = row
    return found
