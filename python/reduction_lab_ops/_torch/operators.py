"""One operator for each operation, as torch.ops.reduction_lab.NAME."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad

from reduction_lab_ops._arguments import result_shape
from reduction_lab_ops._operations import OPERATIONS
from reduction_lab_ops._torch import launching
from reduction_lab_ops._torch.autograd import Differentiable, DifferentiableSegments
from reduction_lab_ops._torch.launching import Call

LIBRARY = torch.library.Library("reduction_lab", "DEF")
ARGUMENTS = "Tensor x, int[] axes, bool keepdims, ScalarType? dtype, float correction"
SEGMENT_ARGUMENTS = "Tensor x, Tensor offsets, ScalarType? dtype, bool check_offsets"


def register() -> None:
    for name, operation in OPERATIONS.items():
        _Operator(name)
        if operation.has_segments:
            _SegmentOperator(name)


def _define(name: str, signature: str, owner: Any) -> Any:
    LIBRARY.define(name + signature, tags=[torch.Tag.pt2_compliant_tag])
    operator = getattr(torch.ops.reduction_lab, name).default
    LIBRARY.impl(name, owner.launch, "CompositeExplicitAutograd")
    LIBRARY.impl(name, owner.differentiate, "Autograd", with_keyset=True)
    torch.library.register_fake(operator, owner.describe, lib=LIBRARY)
    torch.library.register_vmap(operator, owner.vmap, lib=LIBRARY)
    return operator


def _below_autograd(operator: Any, keys: Any, *arguments: Any) -> Callable[[], Any]:
    modes = torch.is_grad_enabled(), forward_ad._is_fwd_grad_enabled()

    def run() -> Any:
        # Autograd turns both modes off here, but an outer level of torch.func needs them.
        with (
            torch.set_grad_enabled(modes[0]),
            forward_ad._set_fwd_grad_enabled(modes[1]),
            torch._C._AutoDispatchBelowAutograd(),
        ):
            return operator.redispatch(keys & torch._C._after_autograd_keyset, *arguments)

    return run


class _Operator:
    def __init__(self, name: str) -> None:
        self.name, self.has_two_results = name, len(OPERATIONS[name].derivatives) > 1
        results = "(Tensor, Tensor)" if self.has_two_results else "Tensor"
        self.operator = _define(name, f"({ARGUMENTS}) -> {results}", self)
        for key in ("AutocastCUDA", "AutocastCPU"):
            LIBRARY.impl(name, self.autocast, key)

    def launch(self, x: Tensor, axes: list[int], *options: Any) -> Any:
        launching.require_gpu(self.name, x)
        plan = launching.plan(self.name, x.dtype, x.shape, tuple(axes), *options, False)
        return launching.launch(x, plan)[0]

    def describe(self, x: Tensor, axes: list[int], keepdims: bool, dtype: Any, _: float) -> Any:
        shape = result_shape(x.shape, axes, keepdims)
        first = x.new_empty(shape, dtype=launching.result_dtype(self.name, x, dtype))
        return (first, torch.empty_like(first)) if self.has_two_results else first

    def differentiate(self, keys: Any, x: Tensor, axes: list[int], *options: Any) -> Any:
        run = _below_autograd(self.operator, keys, x, axes, *options)
        with enable_single_level_autograd_function():
            return Differentiable.apply(x, Call(self.name, tuple(axes), *options), run)

    def autocast(
        self, x: Tensor, axes: list[int], keepdims: bool, dtype: Any, correction: float
    ) -> Any:
        dtype = launching.under_autocast(self.name, x, dtype)
        with torch._C._DisableAutocast():
            return self.operator(x, axes, keepdims, dtype, correction)

    def vmap(self, _: Any, batched: Any, x: Tensor, axes: list[int], *options: Any) -> Any:
        x = x.movedim(batched[0], 0)
        if OPERATIONS[self.name].is_whole:
            return torch.stack([self.operator(one, axes, *options) for one in x]), 0
        return self.operator(x, [axis + 1 for axis in axes], *options), 0


class _SegmentOperator:
    def __init__(self, name: str) -> None:
        self.name = name
        self.operator = _define(f"segment_{name}", f"({SEGMENT_ARGUMENTS}) -> Tensor", self)

    def launch(self, x: Tensor, offsets: Tensor, *options: Any) -> Tensor:
        launching.check_segments(self.name, x, offsets)
        return launching.launch_segments(self.name, x, offsets, *options)

    def describe(self, x: Tensor, offsets: Tensor, dtype: Any, _: bool) -> Tensor:
        return x.new_empty(offsets.shape[0] - 1, dtype=launching.result_dtype(self.name, x, dtype))

    def differentiate(self, keys: Any, x: Tensor, offsets: Tensor, *options: Any) -> Any:
        run = _below_autograd(self.operator, keys, x, offsets, *options)
        with enable_single_level_autograd_function():
            return DifferentiableSegments.apply(x, offsets, self.name, run)

    def vmap(self, batch: Any, batched: Any, x: Tensor, offsets: Tensor, *options: Any) -> Any:
        arguments = (
            [tensor] * batch.batch_size if axis is None else tensor.unbind(axis)
            for tensor, axis in zip((x, offsets), batched, strict=False)
        )
        return torch.stack(
            [self.operator(*one, *options) for one in zip(*arguments, strict=True)]
        ), 0
