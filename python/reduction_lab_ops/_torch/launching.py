"""From a tensor to the kernel."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from reduction_lab_ops import _arguments
from reduction_lab_ops._operations import EVERY_TYPE, HALVES, OPERATIONS

DEVICE = "cuda"  # the tests that have no GPU change it
DTYPES = {name: getattr(torch, name) for name in EVERY_TYPE}
NAMES = {dtype: name for name, dtype in DTYPES.items()}


class Call(NamedTuple):
    name: str
    axes: tuple[int, ...]
    keepdims: bool
    dtype: Any
    """None, the input's type, or float32 for the result of halves."""
    correction: float


def require_gpu(name: str, x: Tensor) -> None:
    if not x.is_cuda and x.device.type != DEVICE:
        raise ValueError(f"{name}: the tensor is on the device {x.device}, not on a CUDA GPU")
    if x.layout != torch.strided:
        raise TypeError(f"{name}: the tensor's layout is {x.layout}. Make it dense first")


def type_name(x: Tensor) -> str:
    return NAMES.get(x.dtype) or str(x.dtype)


def under_autocast(name: str, x: Tensor, dtype: Any) -> Any:
    is_widened = dtype is None and OPERATIONS[name].autocasts and type_name(x) in HALVES
    return torch.float32 if is_widened else dtype


def result_dtype(x: Tensor, call: Call) -> Any:
    given = type_name(x)
    result = DTYPES[_arguments.result_type(call.name, given)]
    if call.dtype in (None, result):
        return result
    if result != x.dtype or not _arguments.is_widening(given, NAMES.get(call.dtype, "")):
        raise TypeError(f"{call.name}: the result of {given} cannot be {call.dtype}")
    return call.dtype


def launch(x: Tensor, call: Call) -> Any:
    plan = _arguments.plan(call.name, type_name(x), x.shape, call.axes, call.keepdims)
    if x.is_neg():
        x = x.resolve_neg()
    if OPERATIONS[call.name].is_whole:
        x = x.contiguous()
    dtype = DTYPES[plan.result_type] if call.dtype is None else result_dtype(x, call)
    first = x.new_empty(size=plan.shape, dtype=dtype)  # PyTorch parses a keyword faster
    second = torch.empty_like(first) if plan.has_two_results else None
    device = x.get_device()
    plan.enqueue(
        x.data_ptr(), x.stride(), first.data_ptr(), 0 if second is None else second.data_ptr(),
        dtype != x.dtype, call.correction, device,
        torch._C._cuda_getCurrentRawStream(device),  # the public call takes microseconds
    )  # fmt: skip
    return first if second is None else (first, second)
