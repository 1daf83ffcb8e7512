"""Importing this builds extension.cu with PyTorch's own flags. It has no gradients."""

from pathlib import Path

import torch
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent

cpp_extension.load(
    "reduction_lab_example",
    [str(HERE / "extension.cu")],
    extra_include_paths=[str(HERE.parents[1] / "kernels/include")],
    is_python_module=False,
)
exact_sum = torch.ops.reduction_lab.exact_sum
row_sums = torch.ops.reduction_lab.row_sums
