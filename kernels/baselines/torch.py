# PyTorch's own reductions, each written straight into the output.
from typing import Any

import torch

ON_CURRENT_STREAM = True


def takes(task: str, dtype: str) -> bool:
    if task == "dot":
        return dtype in ("f32", "f64")
    return task != "segments" and dtype != "u32"


def solve(values: Any, *arguments: Any, task: str, op: str) -> None:
    if task == "dot":
        second, output, _ = arguments
        torch.dot(values, second, out=output[0])
    elif task == "arg":
        output, index, _ = arguments
        getattr(torch, op)(values, 0, out=(output[0], index[0]))
    else:
        output = arguments[0] if task == "rows" else arguments[0][0]
        if op == "sum":
            torch.sum(values, -1, dtype=output.dtype, out=output)
        else:
            getattr(torch, f"a{op}")(values, -1, out=output)
