"""The calls for CuPy's arrays."""

from typing import Any

import cupy

from reduction_lab_ops import _arguments, _native
from reduction_lab_ops._operations import OPERATIONS, UNSIGNED


def reduce(
    name: str, x: Any, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    operation, given = OPERATIONS[name], x.dtype.name
    widened = dtype is not None and _arguments.is_widening(given, cupy.dtype(dtype).name)
    with x.device as device:
        if dtype is not None and not widened:
            return reduce(name, x.astype(dtype, copy=False), axis, keepdims).astype(
                dtype, copy=False
            )
        axes = _arguments.axes_of(name, x.ndim, axis)
        plan = _arguments.plan(name, given, x.shape, axes, bool(keepdims))
        result_type = "float32" if widened else plan.result_type
        if operation.adds_integers and given in UNSIGNED:
            result_type = "uint64"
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
            0 if second is None else second.data.ptr, widened, correction, device.id, stream,
        )  # fmt: skip
    return first if second is None else (first, second)
