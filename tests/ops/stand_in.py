"""The package's native module in NumPy, so that all its Python runs on PyTorch's CPU build.

Import this first. The kernels' own arithmetic is checked by tests/cpu/, and on a GPU.
"""

import ctypes
import sys
import types

import numpy as np
import wrapt


def logsumexp(x, axis):
    return np.logaddexp.reduce(x, axis, initial=-np.inf)


REDUCERS = {
    "Sum": np.sum, "ExactSum": np.sum, "Mean": np.mean, "Min": np.min, "Max": np.max,
    "ArgMin": np.argmin, "ArgMax": np.argmax, "LogSumExp": logsumexp,
    "Norm": lambda x, axis: np.sqrt(np.sum(x * x, axis)),
}  # fmt: skip


def array_at(address, name, shape, strides):
    dtype = np.dtype({"bfloat16": "uint16", "bool": "uint8"}.get(name, name))
    if 0 in shape:
        return np.empty(shape, dtype)
    reach = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    memory = (ctypes.c_char * (reach * dtype.itemsize)).from_address(address)
    return np.ndarray(shape, dtype, memory, strides=[s * dtype.itemsize for s in strides])


def store(address, name, values):
    if name == "bfloat16":
        bits = values.astype("float32").view("uint32").astype("uint64")
        values = np.where(np.isnan(values), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
    array_at(address, name, values.shape, [1])[...] = values


class Reduction:
    def __init__(self, reducer, element, shape, axes):
        self.reducer, self.element = reducer.partition("<")[0], element
        self.shape, self.axes = tuple(shape), tuple(axes)

    @np.errstate(all="ignore")
    def enqueue(self, address, strides, first, second, widened, correction, device, stream):
        x, stored = array_at(address, self.element, self.shape, strides), self.element
        if stored == "bfloat16":
            x = np.asarray(x.astype("uint32") << np.uint32(16)).view("float32")
        x = x.astype("longdouble") if "float" in stored else x != 0 if stored == "bool" else x
        kept = [axis for axis in range(x.ndim) if axis not in self.axes]
        sizes = [int(np.prod([x.shape[axis] for axis in part])) for part in (kept, self.axes)]
        rows = x.transpose(*kept, *self.axes).reshape(sizes)
        if self.reducer.startswith("Arg") or (self.reducer == "Sum" and "float" not in stored):
            stored = "int64"
        elif self.reducer == "ExactSum" or (widened and "16" in stored):
            stored = "float32"
        if self.reducer == "ExactSum":
            rows = np.take_along_axis(rows, np.argsort(-abs(rows)), 1)
        if self.reducer != "Moments":
            return store(first, stored, REDUCERS[self.reducer](rows, 1))
        store(first, stored, rows.var(1, ddof=correction))
        if second:
            store(second, stored, rows.mean(1))


def take_cpu_tensors(launching):
    launching.DEVICE = "cpu"
    launching.torch._C._cuda_getCurrentRawStream = lambda device: 0


native = sys.modules["reduction_lab_ops._native"] = types.ModuleType("_native")
native.Reduction, native.MAX_RANK = Reduction, 16
wrapt.register_post_import_hook(take_cpu_tensors, "reduction_lab_ops._torch.launching")
