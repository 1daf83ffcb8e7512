"""Gradients and tangents, from the derivatives in the table of operations."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from reduction_lab_ops._arguments import result_shape
from reduction_lab_ops._operations import OPERATIONS, Point
from reduction_lab_ops._torch import launching
from reduction_lab_ops._torch.launching import Call, Plan


# Like PyTorch's own operators, these serve one level of torch.func at a time. So they work inside
# an operator, where a public autograd.Function does not.
class Eager(torch.autograd.function._SingleLevelFunction):
    """For a plain call. Its backward pass is one kernel, unless that pass is itself watched."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, plan: Plan) -> Any:
        results, statistics = launching.launch(x, plan)
        ctx.save_for_backward(*_remember(ctx, x, plan.call, results), statistics)
        ctx.enqueue = plan.enqueue_gradient
        return results

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Tensor | None, None]:
        x, result, statistics = ctx.saved_tensors
        if (
            statistics is None
            or gradients[0] is None
            or torch.is_grad_enabled()
            or forward_ad._current_level >= 0
            or not all(each is None or _is_in_memory(each) for each in (x, *gradients))
        ):
            return _gradient(ctx, x, result, gradients), None
        return launching.launch_gradient(ctx.enqueue, x, statistics, *gradients), None


class Differentiable(torch.autograd.function._SingleLevelFunction):
    """For an operator."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, call: Call, run: Callable[[], Any]) -> Any:
        results = run()
        saved = _remember(ctx, x, call, results)
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)
        return results

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, None, None]:
        x, result = ctx.saved_tensors
        return _gradient(ctx, x, result, gradients), None, None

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


class DifferentiableSegments(torch.autograd.function._SingleLevelFunction):
    """For an operator of segments."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, offsets: Tensor, name: str, run: Callable[[], Any]) -> Any:
        result = run()
        saved = (offsets, *_needed(name, x, result))
        ctx.save_for_backward(*saved)
        ctx.save_for_forward(*saved)
        ctx.derivative, ctx.types = (
            OPERATIONS[name].derivatives[0],
            (x.shape, x.dtype, result.dtype),
        )
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        segments = _Segments(ctx.types[0][0], *ctx.saved_tensors)
        terms = ctx.derivative(segments.spread(_wide(gradient)), segments.point)
        return terms.where(segments.inside, 0).to(ctx.types[1]), None, None, None

    @staticmethod
    def jvp(ctx: Any, tangent: Tensor, *_: None) -> Tensor:
        with forward_ad._set_fwd_grad_enabled(True):
            segments = _Segments(ctx.types[0][0], *ctx.saved_tensors)
            terms = ctx.derivative(_wide(tangent), segments.point)
            return segments.totals(terms)[1:-1].to(ctx.types[2], copy=True)


class _Segments:
    """The elements before the first offset and those after the last count as two more segments."""

    def __init__(self, n: int, offsets: Tensor, x: Tensor | None, result: Tensor | None) -> None:
        places = torch.arange(n, device=offsets.device)
        self.owners = torch.searchsorted(offsets.contiguous(), places, right=True)
        self.count = offsets.shape[0] + 1
        self.inside = (self.owners > 0) & (self.owners < self.count - 1)
        self.point = Point(
            x=x if x is None else x.detach(),  # no operation of segments has any curvature
            result=result if result is None else self.spread(result.detach()),
            sum=lambda ties: self.totals(ties.long())[self.owners],
            axes=(), count=None, freedom=None,
        )  # fmt: skip

    def spread(self, values: Tensor) -> Tensor:
        return torch.nn.functional.pad(values, (1, 1))[self.owners]

    def totals(self, terms: Tensor) -> Tensor:
        return terms.new_zeros(self.count).index_add(0, self.owners, terms)


def _needed(name: str, x: Tensor, result: Tensor) -> tuple[Tensor | None, Tensor | None]:
    needs = OPERATIONS[name].needs
    return x if "x" in needs else None, result if "result" in needs else None


def _remember(ctx: Any, x: Tensor, call: Call, results: Any) -> tuple[Tensor | None, Tensor | None]:
    """Gives the tensors to save."""
    first = results[0] if type(results) is tuple else results
    ctx.set_materialize_grads(False)  # zero times an undefined derivative would be NaN
    ctx.call, ctx.types = call, (x.shape, x.dtype, first.dtype)
    return _needed(call.name, x, first)


def _is_in_memory(x: Tensor) -> bool:
    """The batches of `is_grads_batched` and autograd's own zeros have no memory to read."""
    return not launching.is_traced(x) and torch._C._has_storage(x) and not x._is_zerotensor()


def _gradient(
    ctx: Any, x: Tensor | None, result: Tensor | None, gradients: Sequence[Tensor | None]
) -> Tensor | None:
    shape, dtype, _ = ctx.types
    at, kept = _point(ctx, x, result), result_shape(shape, ctx.call.axes, True)
    derivatives = OPERATIONS[ctx.call.name].derivatives
    terms = [
        derivative(_wide(gradient).reshape(kept), at)
        for derivative, gradient in zip(derivatives, gradients, strict=True)
        if gradient is not None
    ]
    return sum(terms[1:], terms[0]).to(dtype).expand(shape) if terms else None


def _wide(x: Tensor) -> Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _point(ctx: Any, x: Tensor | None, result: Tensor | None) -> Point:
    shape, axes = ctx.types[0], ctx.call.axes
    count = math.prod([shape[axis] for axis in axes])
    return Point(
        x=x if x is None else _wide(x),
        result=result if result is None else result.detach().view(result_shape(shape, axes, True)),
        sum=lambda terms: terms.sum(axes, keepdim=True) if axes else terms,
        axes=axes,
        count=count,
        freedom=torch.sym_max(count - ctx.call.correction, 0) if ctx.call.correction else count,
    )
