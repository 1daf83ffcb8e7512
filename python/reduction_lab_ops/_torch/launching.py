"""From a tensor to the kernel."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.compiler import is_compiling
from torch.nn import Parameter
from torch.overrides import has_torch_function_unary

from reduction_lab_ops import _arguments, _native
from reduction_lab_ops._operations import EVERY_TYPE, HALVES, OPERATIONS

DTYPES = {name: getattr(torch, name) for name in EVERY_TYPE}
NAMES = {dtype: name for name, dtype in DTYPES.items()}

# The tests that have no GPU change these four. The three functions are what torch.compile's own
# code calls, and their public forms each take the host a microsecond or more.
DEVICE = "cuda"
allocate = torch._C._dynamo.guards._empty_strided_cuda  # on the current device
current_device: Any = getattr(torch._C, "_cuda_getDevice", None)
current_stream: Any = getattr(torch._C, "_cuda_getCurrentRawStream", None)


class Call(NamedTuple):
    name: str
    axes: tuple[int, ...]
    keepdims: bool
    dtype: Any
    """None, the input's type, or float32 for the result of halves."""
    correction: float


class Plan(NamedTuple):
    call: Call
    enqueue: Callable[..., None]
    result: tuple[Any, ...]
    """What `allocate` takes."""
    has_two_results: bool
    is_whole: bool
    enqueue_gradient: Callable[..., None] | None
    statistics: tuple[Any, ...]


def require_gpu(name: str, x: Tensor) -> None:
    if not x.is_cuda and x.device.type != DEVICE:
        raise ValueError(f"{name}: the tensor is on the device {x.device}, not on a CUDA GPU")
    if x.layout is not torch.strided:
        raise TypeError(f"{name}: the tensor's layout is {x.layout}. Make it dense first")


def type_name(dtype: Any) -> Any:
    return None if dtype is None else NAMES.get(dtype) or str(dtype)


def under_autocast(name: str, x: Tensor, dtype: Any) -> Any:
    is_widened = dtype is None and OPERATIONS[name].autocasts and type_name(x.dtype) in HALVES
    return torch.float32 if is_widened else dtype


def result_dtype(name: str, x: Tensor, dtype: Any) -> Any:
    return DTYPES[_arguments.result_type(name, type_name(x.dtype), type_name(dtype))]


@functools.lru_cache(maxsize=1024)
def plan(
    name: str, given: Any, shape: Any, axes: tuple[int, ...], keepdims: bool, dtype: Any,
    correction: float, trains: bool,
) -> Plan:  # fmt: skip
    """Everything that follows from the arguments alone."""
    call = Call(name, axes, keepdims, dtype, correction)
    types = type_name(given), type_name(dtype)
    shared = _arguments.plan(name, *types, shape, axes, keepdims, trains)
    count, strides = 1, []
    for size in reversed(shared.shape):
        strides.append(count)
        count *= max(size, 1)
    return Plan(
        call, shared.enqueue, (shared.shape, tuple(reversed(strides)), DTYPES[shared.result_type]),
        shared.has_two_results, OPERATIONS[name].is_whole, shared.enqueue_gradient,
        ((2 * count,), (1,), torch.float64 if given is torch.float64 else torch.float32),
    )  # fmt: skip


def launch(x: Tensor, plan: Plan) -> tuple[Any, Tensor | None]:
    """Gives the results, and the statistics if the plan has a backward kernel."""
    device = x.get_device()
    if device != current_device():
        with torch.cuda.device(device):
            return launch(x, plan)
    call, enqueue, result, has_two_results, is_whole, enqueue_gradient, room = plan
    if x.is_neg():
        x = x.resolve_neg()
    if is_whole:
        x = x.contiguous()
    first = allocate(*result)
    second = allocate(*result) if has_two_results else None
    statistics = None if enqueue_gradient is None else allocate(*room)
    enqueue(
        x.data_ptr(), x.stride(), first.data_ptr(), 0 if second is None else second.data_ptr(),
        0 if statistics is None else statistics.data_ptr(), call.correction, device,
        current_stream(device),
    )  # fmt: skip
    return first if second is None else (first, second), statistics


def launch_gradient(
    enqueue: Callable[..., None], x: Tensor, statistics: Tensor, first: Tensor,
    second: Tensor | None = None,
) -> Tensor:  # fmt: skip
    """`first` and `second` are the gradients of the results."""
    x, device = x.resolve_neg(), x.get_device()
    if not statistics.is_contiguous() or statistics.data_ptr() % (2 * statistics.itemsize):
        statistics = statistics.clone()  # a hook for saved tensors has moved them
    first, first_step = _in_steps(first)
    second, second_step = (None, 0) if second is None else _in_steps(second)
    output = torch.empty_like(x)
    enqueue(
        x.data_ptr(), x.stride(), statistics.data_ptr(), first.data_ptr(), first_step,
        0 if second is None else second.data_ptr(), second_step, output.data_ptr(),
        output.stride(), device, current_stream(device),
    )  # fmt: skip
    return output


def _in_steps(gradient: Tensor) -> tuple[Tensor, int]:
    """The kernel reads a contiguous gradient, or one value that is broadcast."""
    gradient = gradient.resolve_neg()
    return (gradient.contiguous(), 1) if any(gradient.stride()) else (gradient, 0)


def check_segments(name: str, x: Tensor, offsets: Tensor) -> None:
    if not isinstance(offsets, Tensor):
        raise TypeError(f"segment_{name}: the offsets are a tensor, not {type(offsets)}")
    require_gpu(f"segment_{name}", x)
    if offsets.device != x.device:
        raise ValueError(f"segment_{name}: the offsets are on {offsets.device}, not on {x.device}")
    require_gpu(f"segment_{name}", offsets)
    _arguments.check_segments(name, type_name(x.dtype), x.ndim, type_name(offsets.dtype), offsets)


def launch_segments(
    name: str, x: Tensor, offsets: Tensor, dtype: Any, check_offsets: bool
) -> Tensor:
    types = type_name(x.dtype), type_name(dtype), type_name(offsets.dtype)
    enqueue, result_type = _arguments.plan_segments(name, *types)
    x, offsets = x.resolve_neg().contiguous(), offsets.resolve_neg().contiguous()
    n, segments, device = x.numel(), offsets.numel() - 1, x.get_device()
    results = x.new_empty(size=(segments,), dtype=DTYPES[result_type])
    scratch = x.new_empty(size=(_native.segment_scratch_bytes(n),), dtype=torch.uint8)
    are_good = enqueue(
        x.data_ptr(), n, offsets.data_ptr(), segments, results.data_ptr(), scratch.data_ptr(),
        check_offsets, device, current_stream(device),
    )  # fmt: skip
    if not are_good:
        raise _arguments.bad_offsets(name, n)
    return results


def is_traced(x: Tensor) -> bool:
    """Whether something must see the work on this tensor, so that a kernel cannot just be run."""
    return bool(
        is_compiling()
        or (type(x) is not Tensor and type(x) is not Parameter)
        or has_torch_function_unary(x)
        or _len_torch_dispatch_stack()
        or _are_functorch_transforms_active()
        or _is_tracing()
    )
