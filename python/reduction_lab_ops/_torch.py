"""The calls for PyTorch's tensors.

A plain eager call goes straight to the kernel, because an operator costs the host far more. A call
that needs a gradient, or is being compiled or traced, goes through an operator.
"""

from typing import Any

import torch
from torch import Tensor
from torch.utils.dlpack import to_dlpack

from reduction_lab_ops import _arguments, _gradients, _native, _workspaces

DTYPES = {name: getattr(torch, name) for name in _arguments.EVERY_TYPE}
NAMES = {dtype: name for name, dtype in DTYPES.items()}


def reduce(
    operation: str, x: Tensor, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    is_eager = not _needs_an_operator(x)
    if is_eager:
        axes, shape = _arguments.axes_and_shape(operation, x.shape, axis, keepdims)
    else:  # the sizes may be symbols, which cannot be remembered
        axes = _arguments.axes_of(operation, x.shape, axis)
        shape = _arguments.result_shape(x.shape, axes, keepdims)
    given = NAMES.get(x.dtype) or str(x.dtype)
    if dtype is None:
        dtype = DTYPES[_arguments.result_type(operation, given)]
    elif not isinstance(dtype, torch.dtype):
        raise TypeError(f"{operation}: dtype is a torch.dtype, not {dtype!r}")
    elif not _arguments.is_widening(given, NAMES.get(dtype, "")):
        return reduce(operation, x.to(dtype), axis, keepdims).to(dtype)
    _require_gpu(operation, x)
    if is_eager:
        return _launch(operation, x, axes, shape, dtype, correction, is_operator=False)
    if operation not in ("var", "var_mean"):
        return reduce_operator(x, operation, axes, dtype).view(shape)
    variance, mean = (part.view(shape) for part in var_mean_operator(x, axes, float(correction)))
    return variance if operation == "var" else (variance, mean)


def _require_gpu(operation: str, x: Tensor) -> None:
    if not x.is_cuda:
        raise ValueError(f"{operation}: the tensor is on the device {x.device}, not on a CUDA GPU")
    if x.layout != torch.strided:
        raise TypeError(f"{operation}: the tensor's layout is {x.layout}. Make it dense first")


def _needs_an_operator(x: Tensor) -> bool:
    return (
        torch.compiler.is_compiling()
        or (x.requires_grad and torch.is_grad_enabled())
        or type(x) not in (Tensor, torch.nn.Parameter)
        or torch.overrides.has_torch_function((x,))
        or torch.jit.is_tracing()
    )


def _launch(
    operation: str, x: Tensor, axes: list[int], shape: list[int], dtype: torch.dtype,
    correction: float, is_operator: bool,
) -> Any:  # fmt: skip
    if x.is_neg():  # DLPack cannot say that a view is negated
        x = x.resolve_neg()
    if operation == "exact_sum":
        x = x.contiguous()
    converts = dtype != x.dtype
    # PyTorch parses a shape faster when it is passed by keyword.
    output = x.new_empty(size=shape, dtype=dtype) if converts else x.new_empty(size=shape)
    mean = torch.empty_like(output) if operation == "var_mean" else None
    device = x.get_device()
    stream = torch._C._cuda_getCurrentRawStream(device)  # the public call takes microseconds

    def allocate() -> Tensor:
        return x.new_zeros(_native.WORKSPACE_BYTES, dtype=torch.uint8)

    # The graphs of torch.compile own all that an operator allocates, so it may keep nothing.
    # The default stream, whose handle is 0, cannot be captured.
    if is_operator or (stream and torch.cuda.is_current_stream_capturing()):
        workspace = allocate()
    else:
        workspace = _workspaces.of_stream(("torch", device, stream), allocate)
    getattr(_native, "var_mean" if operation == "var" else operation)(
        to_dlpack(x), axes, output.data_ptr(), 0 if mean is None else mean.data_ptr(),
        converts, correction, workspace.data_ptr(), stream,
    )  # fmt: skip
    return output if mean is None else (output, mean)


def _empty(x: Tensor, axes: list[int], dtype: torch.dtype) -> Tensor:
    return x.new_empty(_arguments.result_shape(x.shape, axes, False), dtype=dtype)


@torch.library.custom_op("reduction_lab::reduce", mutates_args=())
def reduce_operator(x: Tensor, operation: str, axes: list[int], dtype: torch.dtype) -> Tensor:
    shape = _arguments.result_shape(x.shape, axes, False)
    result: Tensor = _launch(operation, x, axes, shape, dtype, 0, is_operator=True)
    return result


@torch.library.custom_op("reduction_lab::var_mean", mutates_args=())
def var_mean_operator(x: Tensor, axes: list[int], correction: float) -> tuple[Tensor, Tensor]:
    shape = _arguments.result_shape(x.shape, axes, False)
    variance, mean = _launch("var_mean", x, axes, shape, x.dtype, correction, is_operator=True)
    return variance, mean


reduce_operator.register_fake(lambda x, _, axes, dtype: _empty(x, axes, dtype))
var_mean_operator.register_fake(
    lambda x, axes, _: (_empty(x, axes, x.dtype), _empty(x, axes, x.dtype))
)
reduce_operator.register_autograd(_gradients.of_reduce, setup_context=_gradients.keep_for_reduce)
var_mean_operator.register_autograd(
    _gradients.of_var_mean, setup_context=_gradients.keep_for_var_mean
)
