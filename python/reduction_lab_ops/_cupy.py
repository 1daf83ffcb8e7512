"""The calls for CuPy's arrays."""

from typing import Any

import cupy

from reduction_lab_ops import _arguments, _native, _workspaces

NO_SYNCHRONISATION = -1  # in DLPack's protocol


def reduce(
    operation: str, x: Any, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    axes, shape = _arguments.axes_and_shape(operation, x.shape, axis, keepdims)
    given = x.dtype.name
    widened = dtype is not None and _arguments.is_widening(given, cupy.dtype(dtype).name)
    with x.device as device:
        if dtype is not None and not widened:
            result = reduce(operation, x.astype(dtype, copy=False), axis, keepdims)
            return result.astype(dtype, copy=False)
        result_type = "float32" if widened else _arguments.result_type(operation, given)
        if (operation, given) == ("sum", "uint8"):
            result_type = "uint64"
        if operation == "exact_sum":
            x = cupy.ascontiguousarray(x)
        output = cupy.empty(shape, result_type)
        mean = cupy.empty(shape, result_type) if operation == "var_mean" else None

        stream = cupy.cuda.get_current_stream()

        def allocate() -> Any:
            # While the stream is kept too, no new one can get its handle.
            return cupy.zeros(_native.WORKSPACE_BYTES, "uint8"), stream

        key = ("cupy", device.id, stream.ptr)
        workspace, _ = allocate() if stream.is_capturing() else _workspaces.of_stream(key, allocate)
        getattr(_native, "var_mean" if operation == "var" else operation)(
            x.__dlpack__(stream=NO_SYNCHRONISATION), axes, output.data.ptr,
            0 if mean is None else mean.data.ptr, widened, correction, workspace.data.ptr,
            stream.ptr,
        )  # fmt: skip
    return output if mean is None else (output, mean)
