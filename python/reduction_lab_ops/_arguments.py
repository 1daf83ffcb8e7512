"""Checking a call, and working out the shape and the type of its result."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from reduction_lab_ops import _native
from reduction_lab_ops._operations import EVERY_TYPE, FLOATS, HALVES, OPERATIONS, SEGMENT_TYPES

Axis = int | Sequence[int] | None


class AxisError(ValueError, IndexError):
    """NumPy raises the first of these, and PyTorch the second."""


def axes_of(name: str, rank: int, axis: Any) -> tuple[int, ...]:
    """In ascending order, and none of them negative."""
    if axis is None:
        return tuple(range(rank))
    if not isinstance(axis, (tuple, list)) or OPERATIONS[name].result == "int64":  # an index
        return (_one_axis(name, rank, axis),)
    axes = sorted([_one_axis(name, rank, each) for each in axis])
    if len(set(axes)) < len(axes):
        raise ValueError(f"{name}: {axis} repeats an axis")
    return tuple(axes)


_remembered_axes_of = functools.lru_cache(maxsize=1024)(axes_of)


def known_axes_of(name: str, rank: int, axis: Any) -> tuple[int, ...]:
    """The same, from memory if `axis` has only plain integers. 1.0 and True would pass for 1."""
    kind = type(axis)
    if kind is int or axis is None or (kind is tuple and {int}.issuperset(map(type, axis))):
        return _remembered_axes_of(name, rank, axis)
    return axes_of(name, rank, axis)


def _one_axis(name: str, rank: int, axis: Any) -> int:
    if type(axis) is not int:
        if isinstance(axis, bool) or not hasattr(axis, "__index__"):
            raise TypeError(f"{name}: an axis is an integer, not {axis!r}")
        axis = operator.index(axis)
    if not -rank <= axis < rank:
        raise AxisError(f"{name}: axis {axis} is out of range for an array with {rank} axes")
    index: int = axis + rank if axis < 0 else axis
    return index


def result_shape(shape: Sequence[int], axes: Sequence[int], keepdims: bool) -> list[int]:
    if keepdims:
        return [1 if axis in axes else size for axis, size in enumerate(shape)]
    return [size for axis, size in enumerate(shape) if axis not in axes]


def result_type(name: str, given: str, wanted: str | None = None) -> str:
    """Types go by the names that PyTorch and CuPy share."""
    operation = OPERATIONS[name]
    taken = [each for each in EVERY_TYPE if any(each in types for types in operation.reducers)]
    _require_type(name, given, taken)
    result = operation.result or given
    if operation.widens_integers and given not in FLOATS:
        result = "uint64" if given == "uint64" else "int64"
    if wanted is None or wanted == result:
        return result
    if result != given or not is_widening(given, wanted):
        raise TypeError(f"{name}: the result of {given} cannot be {wanted}")
    return wanted


def _require_type(name: str, given: str, taken: Sequence[str]) -> None:
    if given not in taken:
        raise TypeError(f"{name}: {given} is not supported. It takes {', '.join(taken)}")


def is_widening(given: str, wanted: str) -> bool:
    """Whether the kernel can give that type itself, with no copy of the input."""
    return given in HALVES and wanted == "float32"


class Plan(NamedTuple):
    enqueue: Callable[..., None]
    shape: tuple[int, ...]
    result_type: str
    has_two_results: bool
    enqueue_gradient: Callable[..., None] | None
    """The backward kernel. If there is one, `enqueue` must be given room for its statistics."""


@functools.lru_cache(maxsize=1024)
def plan(
    name: str, given: str, wanted: str | None, shape: Sequence[int], axes: tuple[int, ...],
    keepdims: bool, trains: bool = False,
) -> Plan:  # fmt: skip
    """Remembers its answers, which saves the host a few microseconds of each call."""
    operation, result = OPERATIONS[name], result_type(name, given, wanted)
    if (rank := len(shape)) > _native.MAX_RANK:
        raise ValueError(f"{name}: the array has {rank} axes, and the limit is {_native.MAX_RANK}")
    if operation.compares and any(shape[each] == 0 for each in axes):
        raise ValueError(f"{name}: an axis to reduce is empty, so there is no extreme")
    if operation.is_whole and len(axes) < rank:
        raise ValueError(f"{name}: it takes only the whole array")
    results = tuple(result_shape(shape, axes, keepdims))
    arguments = given, shape, axes, result != given
    kernel, gradient = name, None
    # The backward kernel counts the results in 32 bits.
    if trains and operation.formula and 0 not in shape and math.prod(results) < 2**32:
        kernel = f"{name} for training" if operation.for_training else name
        gradient = _native.Gradient(name, *arguments).enqueue
    enqueue = _native.Reduction(kernel, *arguments).enqueue
    return Plan(enqueue, results, result, len(operation.derivatives) > 1, gradient)


def check_segments(name: str, given: str, rank: int, offsets_type: str, offsets: Any) -> None:
    """All but the values of the offsets, which are on the GPU."""
    _require_type(f"segment_{name}", given, SEGMENT_TYPES)
    if offsets_type not in ("int32", "int64"):
        raise TypeError(f"segment_{name}: the offsets are int32 or int64, not {offsets_type}")
    if rank != 1 or offsets.ndim != 1:
        found = f"{rank} and {offsets.ndim}"
        raise ValueError(f"segment_{name}: the array and the offsets have one axis, not {found}")
    if offsets.shape[0] == 0:
        raise ValueError(f"segment_{name}: there is no offset. Give one more than the segments")


@functools.cache
def plan_segments(
    name: str, given: str, wanted: str | None, offsets_type: str
) -> tuple[Callable[..., bool], str]:
    """The function that enqueues the call, and the type of its result."""
    result = result_type(name, given, wanted)
    return _native.Segments(name, given, offsets_type == "int64", result != given).enqueue, result


def bad_offsets(name: str, n: int) -> ValueError:
    return ValueError(f"segment_{name}: the offsets decrease, or are not all from 0 to {n}")
