"""The calls for CuPy's arrays."""

from typing import Any

import cupy

from reduction_lab_ops import _arguments, _native
from reduction_lab_ops._operations import OPERATIONS, UNSIGNED


def reduce(
    name: str, x: Any, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    operation, given = OPERATIONS[name], x.dtype.name
    wanted = None if dtype is None else cupy.dtype(dtype).name
    with x.device as device:
        if wanted is not None and not _arguments.is_widening(given, wanted):
            return reduce(name, x.astype(dtype, copy=False), axis, keepdims).astype(
                dtype, copy=False
            )
        axes = _arguments.known_axes_of(name, x.ndim, axis)
        plan = _arguments.plan(name, given, wanted, x.shape, axes, bool(keepdims))
        result_type = _as_in_cupy(name, given, plan.result_type)
        if any(stride % x.itemsize for stride in x.strides):
            raise ValueError(f"{name}: the strides {x.strides} are not whole elements")
        arrays = [x, x.copy()] if operation.is_whole and not x.flags.c_contiguous else [x]
        x = arrays[-1]
        first = cupy.empty(plan.shape, result_type)
        second = cupy.empty(plan.shape, result_type) if plan.has_two_results else None
        stream = cupy.cuda.get_current_stream().ptr
        # CuPy's pool knows nothing of graphs, and would give this memory to another array.
        _native.keep_with_graph(stream, (arrays, first, second))
        plan.enqueue(
            x.data.ptr, [stride // x.itemsize for stride in x.strides], first.data.ptr,
            0 if second is None else second.data.ptr, 0, correction, device.id, stream,
        )  # fmt: skip
    return first if second is None else (first, second)


def reduce_segments(name: str, x: Any, offsets: Any, check_offsets: bool, dtype: Any = None) -> Any:
    if not isinstance(offsets, cupy.ndarray):
        raise TypeError(f"segment_{name}: the offsets are a CuPy array, not {type(offsets)}")
    if offsets.device != x.device:
        raise ValueError(f"segment_{name}: the offsets are on {offsets.device}, not on {x.device}")
    given, offsets_type = x.dtype.name, offsets.dtype.name
    _arguments.check_segments(name, given, x.ndim, offsets_type, offsets)
    usual = _as_in_cupy(name, given, _arguments.result_type(name, given))
    wanted = usual if dtype is None else cupy.dtype(dtype).name
    enqueue, _ = _arguments.plan_segments(
        name, given, None if wanted == usual else wanted, offsets_type
    )
    with x.device as device:
        dense, starts = cupy.ascontiguousarray(x), cupy.ascontiguousarray(offsets)
        results = cupy.empty(offsets.size - 1, wanted)
        scratch = cupy.empty(_native.segment_scratch_bytes(x.size), "uint8")
        stream = cupy.cuda.get_current_stream().ptr
        _native.keep_with_graph(stream, (x, offsets, dense, starts, results, scratch))
        are_good = enqueue(
            dense.data.ptr, x.size, starts.data.ptr, results.size, results.data.ptr,
            scratch.data.ptr, bool(check_offsets), device.id, stream,
        )  # fmt: skip
    if not are_good:
        raise _arguments.bad_offsets(name, x.size)
    return results


def _as_in_cupy(name: str, given: str, result_type: str) -> str:
    """Unlike PyTorch's, its sum or product of unsigned integers is unsigned."""
    return "uint64" if OPERATIONS[name].widens_integers and given in UNSIGNED else result_type
