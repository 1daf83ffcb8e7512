"""Times reduction_lab_ops on shapes drawn from a seed, beside PyTorch and the floor.

Install ./python first. Each result is also compared with PyTorch's in float64. Compiling takes most
of the time, so several processes share the work. They take turns to time anything on the GPU.
"""

import argparse
import json
import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd
import reduction_lab_ops as ops
import torch
from drawn_shapes import COUNTS, Case, draw
from gpu_timing import cold_microseconds, floor_microseconds
from torch._inductor.runtime.triton_heuristics import CachingAutotuner

PEERS: dict[str, Callable[..., Any]] = {
    "sum": torch.sum,
    "mean": torch.mean,
    "var_mean": lambda x, axes: torch.var_mean(x, axes, correction=0),
    "norm": lambda x, axes: torch.linalg.vector_norm(x, dim=axes),
    "logsumexp": torch.logsumexp,
    "max": torch.amax,
    "argmax": torch.argmax,
}
BYTES_FOR_A_PROCESS = 5 << 30
turn: Any = None


def start_worker(lock: Any) -> None:
    """torch.compile chooses among its kernels by timing them, so that needs the GPU alone too."""
    global turn
    turn, bench = lock, CachingAutotuner.bench

    def bench_alone(*arguments: Any, **options: Any) -> Any:
        with turn:
            return bench(*arguments, **options)

    CachingAutotuner.bench = bench_alone
    torch._inductor.config.compile_threads = 1
    floor_microseconds(64, 64)  # compiles its kernels before anybody has to wait for that


def input_of(case: Case) -> torch.Tensor:
    reach = sum((size - 1) * stride for size, stride in zip(case.shape, case.strides, strict=True))
    memory = torch.empty(case.offset + reach + 1, dtype=getattr(torch, case.dtype), device="cuda")
    torch.manual_seed(0)
    if memory.is_floating_point():
        memory.normal_()
    else:
        memory.random_(2 if case.dtype == "bool" else 100)
    return memory.as_strided(case.shape, case.strides, case.offset)


def parts(result: Any) -> tuple[torch.Tensor, ...]:
    return result if isinstance(result, tuple) else (result,)


def is_right(got: torch.Tensor, wanted: torch.Tensor) -> bool:
    """To one rounding of the result, and a few of the accumulator where the elements cancel."""
    if not got.is_floating_point():
        return torch.equal(got.double(), wanted.double())
    adding = 32 * torch.finfo(torch.promote_types(got.dtype, torch.float32)).eps
    absolute = adding * max(1, wanted.abs().max().item())
    return torch.allclose(got, wanted.to(got.dtype), torch.finfo(got.dtype).eps, absolute)


def measure(case: Case) -> dict[str, Any]:
    axes = case.axes[0] if case.operation == "argmax" else case.axes
    ours, theirs = getattr(ops, case.operation), PEERS[case.operation]
    torch.compiler.reset()
    compiled = torch.compile(
        lambda x: theirs(x, axes), mode="max-autotune-no-cudagraphs", dynamic=False, fullgraph=True
    )
    with turn:
        x = input_of(case)
        torch.cuda.synchronize()
    compiled(x)
    with turn:
        results = parts(ours(x, axes))
        right = all(map(is_right, results, parts(theirs(x.double(), axes))))
        times = cold_microseconds(
            lambda: ours(x, axes), lambda: theirs(x, axes), lambda: compiled(x)
        )
        floor = floor_microseconds(x.nbytes, sum(result.nbytes for result in results))
        torch.cuda.empty_cache()
    names = ("ours_us", "eager_us", "compiled_us", "floor_us")
    found = {name: round(time, 2) for name, time in zip(names, [*times, floor], strict=True)}
    return case._asdict() | found | {"right": right}


def summary(rows: pd.DataFrame) -> dict[str, float]:
    better = rows[["eager_us", "compiled_us"]].min(axis=1) / rows["ours_us"]
    floor = rows["ours_us"] / rows["floor_us"]
    return {
        "shapes": len(rows),
        "wrong results": int((~rows["right"]).sum()),
        "speed over the better PyTorch, mean": statistics.geometric_mean(better),
        "the same, on the worst shape": better.min(),
        "shapes on which PyTorch is faster": int((better < 1).sum()),
        "speed over eager PyTorch, mean": statistics.geometric_mean(
            rows["eager_us"] / rows["ours_us"]
        ),
        "time over the floor, mean": statistics.geometric_mean(floor),
        "time over the floor, worst shape": floor.max(),
    }


def summaries(table: pd.DataFrame) -> dict[str, dict[str, float]]:
    return {str(group): summary(own) for group, own in table.groupby("group", sort=False)}


def save(table: pd.DataFrame, setting: dict[str, Any], path: Path) -> None:
    table.to_csv(f"{path}.csv", index=False)
    Path(f"{path}.json").write_text(json.dumps(setting | summaries(table), indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--groups", nargs="+", choices=COUNTS, default=list(COUNTS))
    parser.add_argument(
        "--save", type=Path, help="write each time to SAVE.csv, and the summary to SAVE.json"
    )
    arguments = parser.parse_args()
    cases = [case for group in arguments.groups for case in draw(group, arguments.seed)]

    gpu = torch.cuda.get_device_properties()
    setting = {"gpu": gpu.name, "pytorch": torch.__version__, "seed": arguments.seed}
    workers = min(len(os.sched_getaffinity(0)), max(gpu.total_memory // BYTES_FOR_A_PROCESS, 1))
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, start_worker, (context.RLock(),)) as pool:
        rows = []
        for row in pool.map(measure, cases):
            rows.append(row)
            print(f"{len(rows)} of {len(cases)} shapes", end="\r", file=sys.stderr)
            if arguments.save:
                save(pd.DataFrame(rows), setting, arguments.save)
    table = pd.DataFrame(rows)
    print(f"{gpu.name}, PyTorch {torch.__version__}, seed {arguments.seed}. Means are geometric.")
    print(pd.DataFrame(summaries(table)).to_string(float_format="{:.3g}".format))
    raise SystemExit(int(not table["right"].all()))


if __name__ == "__main__":
    main()
