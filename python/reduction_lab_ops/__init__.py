"""Reductions over any axes of a PyTorch or CuPy array on the GPU.

Each function runs on the caller's current stream, and returns the caller's kind of array. `axis` is
one axis, a tuple of them, or None for all. NaN propagates.
"""

import importlib
import sys
from typing import Any, TypeVar, cast

import wrapt

from reduction_lab_ops._arguments import Axis

__all__ = [
    "all", "any", "argmax", "argmin", "exact_sum", "logsumexp", "max", "mean", "min", "norm",
    "prod", "segment_max", "segment_min", "segment_sum", "std", "sum", "var", "var_mean",
]  # fmt: skip
Array = TypeVar("Array")
_OLDEST_TORCH = "2.7"
_for_torch: Any = None


def _register_operators(torch: Any) -> None:
    """An exported model needs them before any call. This runs once PyTorch is imported."""
    global _for_torch
    if torch.__version__ >= _OLDEST_TORCH:  # PyTorch's own string compares as a version
        _for_torch = importlib.import_module("reduction_lab_ops._torch")


wrapt.register_post_import_hook(_register_operators, "torch")


def _framework(x: object) -> Any:
    """Neither is imported unless the caller has done so."""
    if _for_torch is not None and isinstance(x, _for_torch.Tensor):
        return _for_torch
    if "torch" in sys.modules and isinstance(x, sys.modules["torch"].Tensor):
        found = sys.modules["torch"].__version__
        raise RuntimeError(f"PyTorch {found} is too old. Install {_OLDEST_TORCH} or later")
    if "cupy" in sys.modules and isinstance(x, sys.modules["cupy"].ndarray):
        import reduction_lab_ops._cupy as for_cupy

        return for_cupy
    kind = f"{type(x).__module__}.{type(x).__name__}"
    raise TypeError(f"expected a PyTorch or CuPy array on a CUDA GPU, not a {kind}")


def sum(x: Array, /, axis: Axis = None, *, dtype: Any = None, keepdims: bool = False) -> Array:
    """Integers add up in 64 bits. With a `dtype` of float32, halves are not rounded again."""
    return cast("Array", _framework(x).reduce("sum", x, axis, keepdims, dtype))


def prod(x: Array, /, axis: Axis = None, *, dtype: Any = None, keepdims: bool = False) -> Array:
    """Integers are multiplied in 64 bits, and wrap. The product of no element is 1."""
    return cast("Array", _framework(x).reduce("prod", x, axis, keepdims, dtype))


def mean(x: Array, /, axis: Axis = None, *, dtype: Any = None, keepdims: bool = False) -> Array:
    """The mean of no element is NaN."""
    return cast("Array", _framework(x).reduce("mean", x, axis, keepdims, dtype))


def var(x: Array, /, axis: Axis = None, *, correction: float = 0, keepdims: bool = False) -> Array:
    """It divides by the count less `correction`. PyTorch's default is a correction of 1."""
    return cast("Array", _framework(x).reduce("var", x, axis, keepdims, None, correction))


def std(x: Array, /, axis: Axis = None, *, correction: float = 0, keepdims: bool = False) -> Array:
    """The square root of the variance. PyTorch's default is a correction of 1."""
    return cast("Array", _framework(x).reduce("std", x, axis, keepdims, None, correction))


def var_mean(
    x: Array, /, axis: Axis = None, *, correction: float = 0, keepdims: bool = False
) -> tuple[Array, Array]:
    """The variance and the mean, in one pass."""
    return cast(
        "tuple[Array, Array]", _framework(x).reduce("var_mean", x, axis, keepdims, None, correction)
    )


def min(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """Equal minima share the gradient evenly."""
    return cast("Array", _framework(x).reduce("min", x, axis, keepdims))


def max(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """Equal maxima share the gradient evenly."""
    return cast("Array", _framework(x).reduce("max", x, axis, keepdims))


def argmin(x: Array, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the minimum. With no axis, it is an index into the flattened array."""
    return cast("Array", _framework(x).reduce("argmin", x, axis, keepdims))


def argmax(x: Array, /, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first index of the maximum. With no axis, it is an index into the flattened array."""
    return cast("Array", _framework(x).reduce("argmax", x, axis, keepdims))


def any(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """Whether some element is not zero. NaN is not zero."""
    return cast("Array", _framework(x).reduce("any", x, axis, keepdims))


def all(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """Whether no element is zero."""
    return cast("Array", _framework(x).reduce("all", x, axis, keepdims))


def logsumexp(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """log(sum(exp(x))), which does not overflow."""
    return cast("Array", _framework(x).reduce("logsumexp", x, axis, keepdims))


def norm(x: Array, /, axis: Axis = None, *, keepdims: bool = False) -> Array:
    """The square root of the sum of the squares."""
    return cast("Array", _framework(x).reduce("norm", x, axis, keepdims))


def exact_sum(x: Array, /) -> Array:
    """The true sum of the whole array, rounded once to a float32."""
    return cast("Array", _framework(x).reduce("exact_sum", x, None, False))


def segment_sum(
    x: Array, offsets: Array, /, *, dtype: Any = None, check_offsets: bool = True
) -> Array:
    """The sum of each x[offsets[i] : offsets[i + 1]]. The host waits for the offsets' check."""
    return cast("Array", _framework(x).reduce_segments("sum", x, offsets, check_offsets, dtype))


def segment_min(x: Array, offsets: Array, /, *, check_offsets: bool = True) -> Array:
    """Like `segment_sum`. An empty segment gives infinity, or the greatest integer of its type."""
    return cast("Array", _framework(x).reduce_segments("min", x, offsets, check_offsets))


def segment_max(x: Array, offsets: Array, /, *, check_offsets: bool = True) -> Array:
    """Like `segment_sum`. An empty segment gives minus infinity, or the least integer."""
    return cast("Array", _framework(x).reduce_segments("max", x, offsets, check_offsets))
