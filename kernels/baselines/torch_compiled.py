# PyTorch's reductions under torch.compile, autotuned for each shape.
# CUDA graphs are left out: they would copy the input first, and a cold time has no host in it.
import functools
from typing import Any

import torch
import torch._inductor.config
import torch_axes

ON_CURRENT_STREAM = True
torch._dynamo.config.cache_size_limit = 1000  # one function is compiled for every shape
torch._inductor.config.compile_threads = 1  # the harness compiles several shapes at once
COMPILED = torch.compile(
    torch_axes.solve, mode="max-autotune-no-cudagraphs", dynamic=False, fullgraph=True
)


def takes(task: str, dtype: str) -> bool:
    return task == "axes"


@functools.cache
def prepare(operation: str, sizes: tuple[int, ...], axes: tuple[int, ...], dtype: str) -> None:
    """The harness calls this as it plans a case, so the compiling is in no time."""
    values = torch.rand(sizes, dtype=getattr(torch, dtype), device="cuda")
    solve(values, operation=operation, axes=list(axes))


def solve(values: Any, *, operation: str, axes: list[int]) -> Any:
    return COMPILED(values, operation=operation, axes=axes)
