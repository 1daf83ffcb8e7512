"""Whether a published figure came back. A verdict says only that a threshold was passed."""

import math
from typing import Literal

Reproduction = Literal["reproduced", "same direction", "not reproduced"]
MARGIN = 0.1
MIN_GAIN = 0.03


def _side(ratio: float) -> int:
    """1 for a gain, -1 for a loss, and 0 for a ratio too near 1 to be either."""
    if ratio >= 1 + MIN_GAIN:
        return 1
    return -1 if ratio <= 1 - MIN_GAIN else 0


def grade(ours: float, published: float, is_ratio: bool = True) -> Reproduction | None:
    """None if ours was not measured. Only a gain or a loss has a direction to share."""
    if math.isnan(ours):
        return None
    close = abs(ours - published) <= MARGIN * abs(published)
    if not is_ratio or _side(published) == 0:
        return "reproduced" if close else "not reproduced"
    if _side(ours) != _side(published):
        return "not reproduced"
    return "reproduced" if close else "same direction"
