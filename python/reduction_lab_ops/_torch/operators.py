"""One operator for each operation, as torch.ops.reduction_lab.NAME."""

from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad

from reduction_lab_ops._arguments import result_shape
from reduction_lab_ops._operations import OPERATIONS
from reduction_lab_ops._torch import launching
from reduction_lab_ops._torch.autograd import Differentiable
from reduction_lab_ops._torch.launching import Call

LIBRARY = torch.library.Library("reduction_lab", "DEF")
ARGUMENTS = "Tensor x, int[] axes, bool keepdims, ScalarType? dtype, float correction"


def register() -> None:
    for name in OPERATIONS:
        _Operator(name)


class _Operator:
    def __init__(self, name: str) -> None:
        self.name, self.has_two_results = name, len(OPERATIONS[name].derivatives) > 1
        results = "(Tensor, Tensor)" if self.has_two_results else "Tensor"
        LIBRARY.define(f"{name}({ARGUMENTS}) -> {results}", tags=[torch.Tag.pt2_compliant_tag])
        self.operator = getattr(torch.ops.reduction_lab, name).default
        LIBRARY.impl(name, self.launch, "CompositeExplicitAutograd")
        LIBRARY.impl(name, self.differentiate, "Autograd", with_keyset=True)
        for key in ("AutocastCUDA", "AutocastCPU"):
            LIBRARY.impl(name, self.autocast, key)
        torch.library.register_fake(self.operator, self.describe, lib=LIBRARY)
        torch.library.register_vmap(self.operator, self.vmap, lib=LIBRARY)

    def call(self, axes: list[int], *options: Any) -> Call:
        return Call(self.name, tuple(axes), *options)

    def launch(self, x: Tensor, *arguments: Any) -> Any:
        launching.require_gpu(self.name, x)
        return launching.launch(x, self.call(*arguments))

    def describe(self, x: Tensor, *arguments: Any) -> Any:
        call = self.call(*arguments)
        shape = result_shape(x.shape, call.axes, call.keepdims)
        first = x.new_empty(shape, dtype=launching.result_dtype(x, call))
        return (first, torch.empty_like(first)) if self.has_two_results else first

    def differentiate(self, keys: Any, x: Tensor, *arguments: Any) -> Any:
        modes = torch.is_grad_enabled(), forward_ad._is_fwd_grad_enabled()

        def below(x: Tensor, _: Call) -> Any:
            # Autograd turns both modes off here, but an outer level of torch.func needs them.
            with (
                torch.set_grad_enabled(modes[0]),
                forward_ad._set_fwd_grad_enabled(modes[1]),
                torch._C._AutoDispatchBelowAutograd(),
            ):
                return self.operator.redispatch(
                    keys & torch._C._after_autograd_keyset, x, *arguments
                )

        with enable_single_level_autograd_function():
            return Differentiable.apply(x, self.call(*arguments), below)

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
