"""The calls for PyTorch's tensors.

A plain eager call goes straight to the kernel, because an operator costs the host far more. A call
that is being compiled, traced or transformed goes through its operator.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from reduction_lab_ops import _arguments
from reduction_lab_ops._torch import launching, operators
from reduction_lab_ops._torch.autograd import Differentiable
from reduction_lab_ops._torch.launching import NAMES, Call

operators.register()


def reduce(
    name: str, x: Tensor, axis: Any, keepdims: bool, dtype: Any = None, correction: float = 0
) -> Any:
    if dtype is not None:
        if not isinstance(dtype, torch.dtype):
            raise TypeError(f"{name}: dtype is a torch.dtype, not {dtype!r}")
        if not _arguments.is_widening(NAMES.get(x.dtype, ""), NAMES.get(dtype, "")):
            x = x.to(dtype)
            if not dtype.is_floating_point:
                return reduce(name, x, axis, keepdims).to(dtype)
    launching.require_gpu(name, x)
    axes = _arguments.axes_of(name, x.ndim, axis)
    if _needs_an_operator(x):
        operator = getattr(torch.ops.reduction_lab, name).default
        return operator(x, list(axes), bool(keepdims), dtype, float(correction))
    if torch.is_autocast_enabled(launching.DEVICE):
        dtype = launching.under_autocast(name, x, dtype)
    call = Call(name, axes, bool(keepdims), dtype, correction)
    if (x.requires_grad and torch.is_grad_enabled()) or forward_ad._current_level >= 0:
        return Differentiable.apply(x, call, launching.launch)
    return launching.launch(x, call)


def _needs_an_operator(x: Tensor) -> bool:
    return bool(
        torch.compiler.is_compiling()
        or type(x) not in (Tensor, torch.nn.Parameter)
        or torch.overrides.has_torch_function_unary(x)
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )
