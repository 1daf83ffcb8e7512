"""PyTorch's own reductions, and the device that the checks use."""

import functools
import sys

import pytest
import torch

DEVICE = "cpu" if "stand_in" in sys.modules else "cuda"
needs_gpu = pytest.mark.skipif(DEVICE == "cpu", reason="needs a GPU")
REFERENCES = {
    "sum": torch.sum,
    "mean": torch.mean,
    "var": functools.partial(torch.var, correction=0),
    "var_mean": functools.partial(torch.var_mean, correction=0),
    "min": torch.amin,
    "max": torch.amax,
    "logsumexp": torch.logsumexp,
    "norm": lambda x, dim, keepdim: torch.linalg.vector_norm(x, dim=dim, keepdim=keepdim),
    "argmin": torch.argmin,
    "argmax": torch.argmax,
}
SMOOTH = [name for name in REFERENCES if not name.startswith("arg")]


def parts(result):
    return result if isinstance(result, tuple) else (result,)
