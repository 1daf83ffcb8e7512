"""Gradients and tangents, from the derivatives in the table of operations."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from reduction_lab_ops._arguments import result_shape
from reduction_lab_ops._operations import OPERATIONS, Point
from reduction_lab_ops._torch.launching import Call


# Like PyTorch's own operators, this serves one level of torch.func at a time. So it works inside an
# operator, where a public autograd.Function does not.
class Differentiable(torch.autograd.function._SingleLevelFunction):
    @staticmethod
    def forward(ctx: Any, x: Tensor, call: Call, run: Callable[[Tensor, Call], Any]) -> Any:
        results = run(x, call)
        first = results[0] if isinstance(results, tuple) else results
        needs = OPERATIONS[call.name].needs
        saved = (x if "x" in needs else None, first if "result" in needs else None)
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)
        ctx.set_materialize_grads(False)  # zero times an undefined derivative would be NaN
        ctx.call, ctx.types = call, (x.shape, x.dtype, first.dtype)
        return results

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, None, None]:
        shape, dtype, _ = ctx.types
        at, kept = _point(ctx, *ctx.saved_tensors), result_shape(shape, ctx.call.axes, True)
        derivatives = OPERATIONS[ctx.call.name].derivatives
        terms = [
            derivative(_wide(gradient).reshape(kept), at)
            for derivative, gradient in zip(derivatives, gradients, strict=True)
            if gradient is not None
        ]
        return sum(terms[1:], terms[0]).to(dtype).expand(shape) if terms else None, None, None

    @staticmethod
    def jvp(ctx: Any, tangent: Tensor, *_: None) -> Any:
        shape, _, dtype = ctx.types
        call, (x, result) = ctx.call, ctx.saved_tensors
        # An outer level of torch.func may need the tangent of this tangent.
        with forward_ad._set_fwd_grad_enabled(True):
            at = _point(ctx, x if x is None else forward_ad.unpack_dual(x, level=0).primal, result)
            tangents = tuple(
                at.sum(derivative(_wide(tangent), at))
                .reshape(result_shape(shape, call.axes, call.keepdims))
                .to(dtype, copy=True)
                for derivative in OPERATIONS[call.name].derivatives
            )
        return tangents if len(tangents) > 1 else next(iter(tangents), None)


def _wide(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _point(ctx: Any, x: Tensor | None, result: Tensor | None) -> Point:
    shape, axes = ctx.types[0], ctx.call.axes
    count = math.prod([shape[axis] for axis in axes])
    return Point(
        x=x if x is None else _wide(x),
        result=result if result is None else result.detach().view(result_shape(shape, axes, True)),
        sum=lambda terms: terms.sum(axes, keepdim=True) if axes else terms,
        count=count,
        freedom=torch.sym_max(count - ctx.call.correction, 0) if ctx.call.correction else count,
    )
