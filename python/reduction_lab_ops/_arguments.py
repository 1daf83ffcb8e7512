"""Checking a call, and working out the shape and the type of its result."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from reduction_lab_ops._native import MAX_RANK

Axis = int | Sequence[int] | None
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
EVERY_TYPE = (*FLOATS, "bool", "uint8", "int8", "int16", "int32", "int64")
INDICES = ("argmin", "argmax")
COMPARING = ("min", "max", *INDICES)
TYPES = {**dict.fromkeys(["sum", *COMPARING], EVERY_TYPE), "exact_sum": (*HALVES, "float32")}


def axes_of(operation: str, shape: Sequence[int], axis: Any) -> list[int]:
    """In ascending order, and none of them negative."""
    rank = len(shape)
    if rank > MAX_RANK:
        raise ValueError(f"{operation}: the array has {rank} axes, and the limit is {MAX_RANK}")
    if axis is None:
        axes = list(range(rank))
    elif isinstance(axis, (tuple, list)) and operation not in INDICES:
        axes = sorted([_one_axis(operation, rank, each) for each in axis])
        if len(set(axes)) < len(axes):
            raise ValueError(f"{operation}: {axis} repeats an axis")
    else:
        axes = [_one_axis(operation, rank, axis)]
    if operation in COMPARING and any(shape[each] == 0 for each in axes):
        raise ValueError(f"{operation}: an axis to reduce is empty, so there is no extreme")
    return axes


class AxisError(ValueError, IndexError):
    """NumPy raises the first of these, and PyTorch the second."""


def _one_axis(operation: str, rank: int, axis: Any) -> int:
    if type(axis) is not int:
        if isinstance(axis, bool) or not hasattr(axis, "__index__"):
            raise TypeError(f"{operation}: an axis is an integer, not {axis!r}")
        axis = operator.index(axis)
    if not -rank <= axis < rank:
        raise AxisError(f"{operation}: axis {axis} is out of range for an array with {rank} axes")
    index: int = axis + rank if axis < 0 else axis
    return index


def result_shape(shape: Sequence[int], axes: Sequence[int], keepdims: bool) -> list[int]:
    if keepdims:
        return [1 if axis in axes else size for axis, size in enumerate(shape)]
    return [size for axis, size in enumerate(shape) if axis not in axes]


def axes_and_shape(
    operation: str, shape: Sequence[int], axis: Any, keepdims: bool
) -> tuple[list[int], list[int]]:
    """Remembers its answers, which saves the host a microsecond or two of each call."""
    # Python takes True and 1.0 for the key 1, but they are not axes.
    if axis is None or type(axis) is int or (type(axis) is tuple and {*map(type, axis)} == {int}):
        return _remembered(operation, shape, axis, bool(keepdims))
    return _remembered.__wrapped__(operation, shape, axis, keepdims)


@functools.lru_cache(maxsize=1024)
def _remembered(
    operation: str, shape: Sequence[int], axis: Any, keepdims: bool
) -> tuple[list[int], list[int]]:
    axes = axes_of(operation, shape, axis)
    return axes, result_shape(shape, axes, keepdims)


def result_type(operation: str, given: str) -> str:
    """Types go by the names that PyTorch and CuPy share."""
    taken = TYPES.get(operation, FLOATS)
    if given not in taken:
        raise TypeError(f"{operation}: {given} is not supported. It takes {', '.join(taken)}")
    if operation == "exact_sum":
        return "float32"
    if operation in INDICES or (operation == "sum" and given not in FLOATS):
        return "int64"
    return given


def is_widening(given: str, wanted: str) -> bool:
    """Whether the kernel can give that type itself, with no copy of the input."""
    return given in HALVES and wanted == "float32"
