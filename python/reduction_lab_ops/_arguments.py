"""Checking a call, and working out the shape and the type of its result."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from reduction_lab_ops import _native
from reduction_lab_ops._operations import FLOATS, HALVES, OPERATIONS

Axis = int | Sequence[int] | None


class AxisError(ValueError, IndexError):
    """NumPy raises the first of these, and PyTorch the second."""


def axes_of(name: str, rank: int, axis: Any) -> tuple[int, ...]:
    """In ascending order, and none of them negative."""
    if axis is None:
        return tuple(range(rank))
    if not isinstance(axis, (tuple, list)) or not OPERATIONS[name].derivatives:  # an index has one
        return (_one_axis(name, rank, axis),)
    axes = sorted([_one_axis(name, rank, each) for each in axis])
    if len(set(axes)) < len(axes):
        raise ValueError(f"{name}: {axis} repeats an axis")
    return tuple(axes)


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


def result_type(name: str, given: str) -> str:
    """Types go by the names that PyTorch and CuPy share."""
    operation = OPERATIONS[name]
    if given not in operation.inputs:
        raise TypeError(f"{name}: {given} is not supported. It takes {', '.join(operation.inputs)}")
    if operation.adds_integers and given not in FLOATS:
        return "uint64" if given == "uint64" else "int64"
    return operation.result or given


def is_widening(given: str, wanted: str) -> bool:
    """Whether the kernel can give that type itself, with no copy of the input."""
    return given in HALVES and wanted == "float32"


class Plan(NamedTuple):
    enqueue: Callable[..., None]
    shape: list[int]
    result_type: str
    has_two_results: bool


@functools.lru_cache(maxsize=1024)
def plan(
    name: str, given: str, shape: Sequence[int], axes: tuple[int, ...], keepdims: bool
) -> Plan:
    """Remembers its answers, which saves the host a few microseconds of each call."""
    operation, result = OPERATIONS[name], result_type(name, given)
    if (rank := len(shape)) > _native.MAX_RANK:
        raise ValueError(f"{name}: the array has {rank} axes, and the limit is {_native.MAX_RANK}")
    if operation.compares and any(shape[each] == 0 for each in axes):
        raise ValueError(f"{name}: an axis to reduce is empty, so there is no extreme")
    if operation.is_whole and len(axes) < rank:
        raise ValueError(f"{name}: it takes only the whole array")
    kernel = _native.Reduction(operation.reducer, given, shape, axes)
    return Plan(
        kernel.enqueue, result_shape(shape, axes, keepdims), result, len(operation.derivatives) > 1
    )
