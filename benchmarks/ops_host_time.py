"""The host's time for one call of reduction_lab_ops, beside eager PyTorch. Install ./python first.

The tensor is so small that the GPU keeps up, so a loop of calls waits only for the host. A call
with a gradient is the forward call on a tensor that needs one.
"""

import statistics
import timeit
from collections.abc import Callable
from functools import partial

import reduction_lab_ops as ops
import torch

CALLS, ROUNDS = 100, 101


def microseconds(calls: list[Callable[[], object]]) -> list[float]:
    """The median time of each. They take turns, because the host's speed drifts."""
    rounds = [
        [timeit.timeit(call, torch.cuda.synchronize, number=CALLS) for call in calls]
        for _ in range(ROUNDS)
    ]
    return [statistics.median(seconds) / CALLS * 1e6 for seconds in zip(*rounds, strict=True)]


def main() -> None:
    calls = {
        "sum": lambda module, x: partial(module.sum, x, 0),
        "whole sum": lambda module, x: partial(module.sum, x),
        "sum, 2 axes": lambda module, x: partial(module.sum, x.view(8, 8, 256), (0, 2)),
        "var_mean": lambda module, x: partial(module.var_mean, x, 1),
        "std": lambda module, x: partial(module.std, x, 1),
        "argmax": lambda module, x: partial(module.argmax, x, 1),
    }
    inputs = [torch.randn(64, 256, device="cuda", requires_grad=needs) for needs in (False, True)]
    print(f"{'µs':12}{'plain':>10}{'PyTorch':>10}{'gradient':>10}{'PyTorch':>10}")
    for name, call in calls.items():
        times = microseconds([call(module, x) for x in inputs for module in (ops, torch)])
        print(f"{name:12}" + "".join(f"{time:10.1f}" for time in times))


if __name__ == "__main__":
    main()
