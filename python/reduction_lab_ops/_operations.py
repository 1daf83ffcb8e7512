"""The operations, with their types and derivatives. Everything else is made from this table.

The build reads this file too, so it imports nothing but the standard library.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
BYTES = ("int8", "uint8")
WIDER_INTEGERS = ("int16", "int32", "int64", *UNSIGNED[1:])
INTEGERS = BYTES + WIDER_INTEGERS
BOOL = ("bool",)
EVERY_TYPE = FLOATS + BOOL + INTEGERS
SEGMENT_TYPES = (*FLOATS, "int32", "int64", "uint32", "uint64")


class Point(NamedTuple):
    """Where a derivative is taken. The tensors have all of the input's axes."""

    x: Any
    """In float32 or float64."""
    result: Any
    """A constant, which may have been rounded to 16 bits."""
    sum: Callable[[Any], Any]
    """Over the reduced axes."""
    axes: tuple[int, ...]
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


def _of_product(factor: Any, at: Point) -> Any:
    """The product of the other elements. Nothing is divided, so zeros need no case of their own."""
    last = tuple(range(-len(at.axes), 0))
    moved = at.x.movedim(at.axes, last)
    kept = moved.shape[: moved.ndim - len(last)]

    def before_each(rows: Any) -> Any:
        return rows.new_ones((*kept, at.count + 1)).slice_scatter(rows, -1, 1).cumprod(-1)[..., :-1]

    rows = moved.reshape((*kept, at.count))
    others = before_each(rows) * before_each(rows.flip(-1)).flip(-1)
    return factor * others.reshape(moved.shape).movedim(last, at.axes)


def _centred(at: Point) -> Any:
    return at.x - at.sum(at.x / at.count)


def _of_variance(factor: Any, at: Point) -> Any:
    return factor * 2 / at.freedom * _centred(at)


def _of_deviation(factor: Any, at: Point) -> Any:
    centred = _centred(at)
    variance = at.sum(centred * centred) / at.freedom
    is_zero = variance == 0
    inverse = variance.masked_fill(is_zero, 1).rsqrt().masked_fill(is_zero, 0)
    return factor / at.freedom * inverse * centred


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
    reducers: dict[tuple[str, ...], str]
    """The types that it takes, each with the C++ that makes its reducer for elements of type T."""
    derivatives: tuple[Derivative, ...]
    """One for each result. An index or a truth value has none."""
    needs: tuple[str, ...] = ()
    """What the derivatives read, of "x" and "result"."""
    formula: str = ""
    """The backward kernel's, if it has one. native/call.hpp lists them."""
    for_training: str = ""
    """The reducer that gives the backward kernel its statistics, if the usual one does not."""
    result: str = ""
    """Its type, if that is not the input's."""
    widens_integers: bool = False
    """Whether the result of integers has 64 bits."""
    compares: bool = False
    """Whether it has no result for an empty axis."""
    autocasts: bool = False
    """Whether PyTorch's own gives float32 under autocast."""
    is_whole: bool = False
    """Whether it takes only a whole, contiguous array."""
    has_segments: bool = False
    """Whether it also reduces segments that are given by offsets."""


def _comparing(reducer: str, types: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    of_bools = f"OfBools<{reducer}<std::uint8_t, Nan::propagate>>{{}}"
    return {types: f"{reducer}<T, Nan::propagate>{{}}", BOOL: of_bools}


def _extreme(reducer: str, which: str) -> Operation:
    """Bytes keep kernels of their own, because the shared one spills registers in columns."""
    shared = {WIDER_INTEGERS: f"Extreme<Bits<T>>::{which}<T>()"}
    return Operation(
        _comparing(reducer, FLOATS + BYTES) | shared, (_of_extreme,), BOTH, "tie",
        f"Ties<T>::{which}()", compares=True, has_segments=True,
    )  # fmt: skip


def _index(reducer: str) -> Operation:
    return Operation(_comparing(reducer, FLOATS + INTEGERS), (), result="int64", compares=True)


def _spread(which: str, *derivatives: Derivative) -> Operation:
    reducer = f"Spread<T>::{which}(call.correction)"
    return Operation({FLOATS: reducer}, derivatives, ("x",), "difference")


BOTH = ("x", "result")
OPERATIONS = {
    "sum": Operation(
        {
            FLOATS: "SumOrMean<T>::sum()", BOOL: "OfBools<Sum<std::uint8_t>>{}",
            BYTES: "Sum<T>{}", WIDER_INTEGERS: "IntegerSum<Bits<T>>::of<T>()",
        },
        (_of_sum,), widens_integers=True, autocasts=True, has_segments=True,
    ),
    "prod": Operation(
        {FLOATS: "Product<T>{}", BOOL + INTEGERS: "IntegerProduct<Bits<T>>::of<T>()"},
        (_of_product,), ("x",), widens_integers=True, autocasts=True,
    ),
    "mean": Operation({FLOATS: "SumOrMean<T>::mean()"}, (_of_mean,)),
    "var": _spread("variance", _of_variance),
    "var_mean": _spread("variance", _of_variance, _of_mean),
    "std": _spread("deviation", _of_deviation),
    "min": _extreme("Min", "minimum"),
    "max": _extreme("Max", "maximum"),
    "argmin": _index("ArgMin"),
    "argmax": _index("ArgMax"),
    "any": Operation({EVERY_TYPE: "Extreme<Bits<T>>::any<T>()"}, (), result="bool"),
    "all": Operation({EVERY_TYPE: "Extreme<Bits<T>>::all<T>()"}, (), result="bool"),
    "logsumexp": Operation(
        {FLOATS: "DescribedLogSumExp<T>{}"}, (_of_logsumexp,), BOTH, "exponential", autocasts=True
    ),
    "norm": Operation(
        {FLOATS: "DescribedNorm<T>{{}, call.results.statistics != nullptr}"},
        (_of_norm,), BOTH, "product", autocasts=True,
    ),
    "exact_sum": Operation(
        {(*HALVES, "float32"): "ExactSum<T>{}"}, (_of_sum,), result="float32", is_whole=True
    ),
}  # fmt: skip
