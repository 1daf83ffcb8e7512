"""Times the forward and backward passes of reduction_lab_ops together. Install ./python first.

The table has their cold time over the floor. The floor is one kernel that reads the input twice and
writes its gradient, and also writes the results and reads their gradients.
"""

import statistics
from functools import partial

import reduction_lab_ops as ops
import torch
from gpu_timing import cold_microseconds, floor_microseconds

NAMES = ("logsumexp", "var_mean", "var", "std", "norm", "min", "max")
LAYOUTS = {
    "rows": ((16384, 4096), (1,)),
    "odd rows": ((1336, 50257), (1,)),
    "columns": ((16384, 4096), (0,)),
    "odd columns": ((65536, 1023), (0,)),
    "channels": ((64, 256, 56, 56), (0, 2, 3)),
    "7x7 channels": ((512, 2048, 7, 7), (0, 2, 3)),
    "short rows": ((2**22, 16), (1,)),
    "short columns": ((16, 2**22), (0,)),
    "whole": ((2**26,), (0,)),
}


def step(name: str, x: torch.Tensor, axes: tuple[int, ...], given: torch.Tensor) -> None:
    results = getattr(ops, name)(x, axes)
    torch.autograd.grad(results, x, (given, given) if isinstance(results, tuple) else given)


def main() -> None:
    print(f"{'':24}{'floor, µs':>10}" + "".join(f"{name:>10}" for name in NAMES))
    everything = []
    for dtype in ("bfloat16", "float32"):
        for layout, (shape, axes) in LAYOUTS.items():
            x = torch.randn(shape, dtype=getattr(torch, dtype), device="cuda", requires_grad=True)
            given = torch.randn_like(ops.sum(x, axes))
            floor = floor_microseconds(2 * x.nbytes + given.nbytes, x.nbytes + given.nbytes)
            times = cold_microseconds(*(partial(step, name, x, axes, given) for name in NAMES))
            everything += (ratios := [time / floor for time in times])
            cells = "".join(f"{ratio:10.2f}" for ratio in ratios)
            print(f"{dtype:9}{layout:15}{floor:10.1f}{cells}")
    mean = statistics.geometric_mean(everything)
    print(f"The geometric mean is {mean:.2f} times the floor, and the worst {max(everything):.2f}.")


if __name__ == "__main__":
    main()
