"""PyTorch's own reductions, the device that the checks use, and views to try."""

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
    "std": functools.partial(torch.std, correction=0),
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


def random_view(chance, dtype):
    shape = [chance.choice([1, 2, 3, 8, 17, 32]) for _ in range(chance.randint(1, 4))]
    x = torch.randn(shape, device=DEVICE) * 20
    x = (x if dtype.is_signed else x.abs().floor()).to(dtype)
    for axis, size in enumerate(shape):
        if chance.random() < 0.3:
            x = x.movedim(axis, 0)[chance.randrange(size) :: chance.choice([1, 2])].movedim(0, axis)
    x = x.permute(chance.sample(range(x.ndim), x.ndim))
    return x.expand([5 if size == 1 and chance.random() < 0.5 else size for size in x.shape])
