"""The operations, with their types and derivatives. Everything else is made from this table.

The build reads this file too, so it imports nothing but the standard library.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
EVERY_TYPE = (*FLOATS, "bool", "int8", "int16", "int32", "int64", *UNSIGNED)


class Point(NamedTuple):
    """Where a derivative is taken. The tensors have all of the input's axes."""

    x: Any
    """In float32 or float64."""
    result: Any
    """A constant, which may have been rounded to 16 bits."""
    sum: Callable[[Any], Any]
    """Over the reduced axes."""
    count: Any
    freedom: Any
    """The count less the correction, but at least 0."""


# Multiplies a tensor by the derivative of a result with respect to each element. That gives the
# gradient. Summed over the reduced axes, it gives the tangent.
Derivative = Callable[[Any, Point], Any]


def _of_sum(factor: Any, _: Point) -> Any:
    return factor


def _of_mean(factor: Any, at: Point) -> Any:
    return factor / at.count


def _of_variance(factor: Any, at: Point) -> Any:
    return factor * 2 / at.freedom * (at.x - at.sum(at.x / at.count))


def _of_extreme(factor: Any, at: Point) -> Any:
    is_extreme = (at.x == at.result) | at.x.isnan()
    return factor / at.sum(is_extreme) * is_extreme


def _of_logsumexp(factor: Any, at: Point) -> Any:
    weights = (at.x - at.result).exp()  # they add up to 1, but for the result's rounding
    return factor / at.sum(weights).where(at.result.isfinite(), 1) * weights


def _of_norm(factor: Any, at: Point) -> Any:
    is_zero = at.result == 0
    scaled = at.x / at.result.nan_to_num().masked_fill(is_zero, 1)  # its squares stay in range
    return factor * at.sum(scaled * scaled).masked_fill(is_zero, 1).rsqrt() * scaled


@dataclass(frozen=True)
class Operation:
    reducer: str
    """In C++, for elements of type T."""
    inputs: tuple[str, ...]
    derivatives: tuple[Derivative, ...]
    """One for each result. An index has none."""
    needs: tuple[str, ...] = ()
    """What the derivatives read, of "x" and "result"."""
    result: str = ""
    """Its type, if that is not the input's."""
    adds_integers: bool = False
    """Whether the result of integers has 64 bits."""
    compares: bool = False
    """Whether it has no result for an empty axis."""
    autocasts: bool = False
    """Whether PyTorch's own gives float32 under autocast."""
    is_whole: bool = False
    """Whether it takes only a whole, contiguous array."""


BOTH = ("x", "result")
OPERATIONS = {
    "sum": Operation("Sum<T>", EVERY_TYPE, (_of_sum,), adds_integers=True, autocasts=True),
    "mean": Operation("Mean<T>", FLOATS, (_of_mean,)),
    "var": Operation("Moments<T>", FLOATS, (_of_variance,), ("x",)),
    "var_mean": Operation("Moments<T>", FLOATS, (_of_variance, _of_mean), ("x",)),
    "min": Operation("Min<T, Nan::propagate>", EVERY_TYPE, (_of_extreme,), BOTH, compares=True),
    "max": Operation("Max<T, Nan::propagate>", EVERY_TYPE, (_of_extreme,), BOTH, compares=True),
    "argmin": Operation("ArgMin<T, Nan::propagate>", EVERY_TYPE, (), result="int64", compares=True),
    "argmax": Operation("ArgMax<T, Nan::propagate>", EVERY_TYPE, (), result="int64", compares=True),
    "logsumexp": Operation("LogSumExp<T>", FLOATS, (_of_logsumexp,), BOTH, autocasts=True),
    "norm": Operation("Norm<T>", FLOATS, (_of_norm,), BOTH, autocasts=True),
    "exact_sum": Operation(
        "ExactSum<T>", (*HALVES, "float32"), (_of_sum,), result="float32", is_whole=True
    ),
}
