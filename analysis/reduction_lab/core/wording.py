"""Numbers, sizes and cards as a reader should see them."""

import math
from collections.abc import Iterable
from typing import Any

from reduction_lab.core.statistics import Interval

DIGITS, MAX_DIGITS = 3, 6


def number(value: float, digits: int = DIGITS) -> str:
    """That many significant digits, or all of a whole number's."""
    if math.isnan(value):
        return ""
    if abs(value) >= 10**digits or float(value).is_integer():
        return f"{value:,.0f}"
    return f"{value:#.{digits}g}".rstrip(".") if abs(value) >= 1e-3 else f"{value:.{digits - 2}e}"


def with_interval(interval: Interval, digits: int = DIGITS) -> str:
    estimate, low, high = (number(value, digits) for value in interval)
    return f"{estimate} ({low} to {high})" if interval.low < interval.high else estimate


def digits_around(interval: Interval, thresholds: Iterable[float]) -> int:
    """The fewest digits at which the rounded interval still contains its thresholds."""
    inside = [value for value in thresholds if interval.low < value < interval.high]
    for digits in range(DIGITS, MAX_DIGITS):
        low, high = (float(f"{end:.{digits}g}") for end in (interval.low, interval.high))
        if all(low < value < high for value in inside):
            return digits
    return MAX_DIGITS


def quoted(value: float) -> dict[str, Any]:
    """As the pages take a number: to test, and to print."""
    return {"value": None if math.isnan(value) else float(f"{value:.6g}"), "text": number(value)}


def axis_value(axis: str, value: Any) -> str:
    if axis == "bytes":
        unit = min(max(int(value).bit_length() - 1, 0) // 10, 3)
        return f"{float(f'{value / 1024**unit:.3g}'):g} {('B', 'KiB', 'MiB', 'GiB')[unit]}"
    if axis == "n" and value >= 1024 and value & (value - 1) == 0:
        return f"2^{value.bit_length() - 1}"
    return str(value)


def card_name(name: str) -> str:
    return name.removeprefix("NVIDIA ")


def same_card(one: str, other: str) -> bool:
    """By whole names: a GH200 is no H200, and neither is an H200 NVL."""
    return card_name(one).casefold().split() == card_name(other).casefold().split()
