"""The calls for PyTorch's tensors.

A plain eager call goes straight to the kernel, because an operator costs the host far more. A call
that is being compiled, traced or transformed goes through its operator.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from reduction_lab_ops import _arguments
from reduction_lab_ops._operations import OPERATIONS
from reduction_lab_ops._torch import launching, operators
from reduction_lab_ops._torch.autograd import Eager
from reduction_lab_ops._torch.launching import NAMES, is_traced, launch, require_gpu

operators.register()


def reduce(
    name: str, x: Tensor, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    if dtype is not None:
        _require_dtype(name, dtype)
        if not _arguments.is_widening(NAMES.get(x.dtype, ""), NAMES.get(dtype, "")):
            x = x.to(dtype)
            if not dtype.is_floating_point:
                return reduce(name, x, axis, keepdims).to(dtype)
    require_gpu(name, x)
    if is_traced(x) or forward_ad._current_level >= 0:
        operator = getattr(torch.ops.reduction_lab, name).default
        axes = _arguments.axes_of(name, x.ndim, axis)
        return operator(x, list(axes), bool(keepdims), dtype, float(correction))
    if torch._C._is_any_autocast_enabled() and torch.is_autocast_enabled(launching.DEVICE):
        dtype = launching.under_autocast(name, x, dtype)
    shape = x.shape
    axes = _arguments.known_axes_of(name, len(shape), axis)
    trains = x.requires_grad and torch.is_grad_enabled() and bool(OPERATIONS[name].derivatives)
    plan = launching.plan(
        name, x.dtype, shape, axes, bool(keepdims), dtype, float(correction), trains
    )
    return Eager.apply(x, plan) if trains else launch(x, plan)[0]


def reduce_segments(
    name: str, x: Tensor, offsets: Tensor, check_offsets: bool, dtype: Any = None
) -> Any:
    _require_dtype(f"segment_{name}", dtype)
    launching.check_segments(name, x, offsets)
    arguments = x, offsets, dtype, bool(check_offsets)
    is_differentiated = (
        x.requires_grad and torch.is_grad_enabled()
    ) or forward_ad._current_level >= 0
    if is_traced(x) or is_traced(offsets) or is_differentiated:
        return getattr(torch.ops.reduction_lab, f"segment_{name}").default(*arguments)
    return launching.launch_segments(name, *arguments)


def _require_dtype(name: str, dtype: Any) -> None:
    if dtype is not None and not isinstance(dtype, torch.dtype):
        raise TypeError(f"{name}: dtype is a torch.dtype, not {dtype!r}")
