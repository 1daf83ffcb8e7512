"""The package's native module in NumPy, so that all its Python runs on PyTorch's CPU build.

Import this first. The kernels' own arithmetic is checked by tests/cpu/, and on a GPU.
"""

import ctypes
import itertools
import sys
import types

import numpy as np
import wrapt


def logsumexp(x, axis):
    return np.logaddexp.reduce(x, axis, initial=-np.inf)


def exact_sum(x, axis):
    return np.take_along_axis(x, np.argsort(-abs(x)), axis).sum(axis)


REDUCERS = {
    "sum": np.sum, "prod": np.prod, "mean": np.mean, "min": np.min, "max": np.max,
    "argmin": np.argmin, "argmax": np.argmax, "any": np.any, "all": np.all,
    "logsumexp": logsumexp, "norm": lambda x, axis: np.sqrt(np.sum(x * x, axis)),
    "exact_sum": exact_sum,
}  # fmt: skip
FORMULAS = {
    "logsumexp": lambda x, centre: np.exp(x - centre),
    "norm": np.multiply,
    **dict.fromkeys(["min", "max"], lambda x, centre: (x == centre) | np.isnan(x)),
    **dict.fromkeys(["var", "var_mean", "std"], np.subtract),
}


def array_at(address, name, shape, strides):
    dtype = np.dtype({"bfloat16": "uint16", "bool": "uint8"}.get(name, name))
    if 0 in shape:
        return np.empty(shape, dtype)
    reach = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    memory = (ctypes.c_char * (reach * dtype.itemsize)).from_address(address)
    return np.ndarray(shape, dtype, memory, strides=[s * dtype.itemsize for s in strides])


def load(address, name, shape, strides):
    x = array_at(address, name, shape, strides)
    if name == "bfloat16":
        x = np.asarray(x.astype("uint32") << np.uint32(16)).view("float32")
    return x.astype("longdouble") if "float" in name else x != 0 if name == "bool" else x


def store(address, name, values, strides=(1,)):
    if name == "bfloat16":
        bits = values.astype("float32").view("uint32").astype("uint64")
        values = np.where(np.isnan(values), 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)
    array_at(address, name, values.shape, strides)[...] = values


def stored_type(name, element, converted):
    if not converted:
        return element
    if name in ("any", "all"):
        return "bool"
    return "float32" if "float" in element and not name.startswith("arg") else "int64"


def statistics_of(name, rows, result, freedom):
    """The centres and the divisors."""
    if name == "norm":
        return 1 / np.where(result == 0, 1, result), np.ones_like(result)
    if name == "std":
        return rows.mean(1), np.where(result == 0, np.inf, freedom * result)
    if name.startswith("var"):
        return rows.mean(1), np.full_like(result, freedom / 2)
    centres = np.nan_to_num(rows.max(1), posinf=1e38) if name == "logsumexp" else result
    return centres, FORMULAS[name](rows, centres[:, None]).sum(1)


class Planned:
    def __init__(self, name, element, shape, axes, converted):
        self.name, self.element = name.removesuffix(" for training"), element
        self.shape, self.axes = tuple(shape), tuple(axes)
        self.stored = stored_type(self.name, element, converted)
        self.real = "float64" if element == "float64" else "float32"
        self.count = int(np.prod([shape[axis] for axis in axes]))
        self.kept = [1 if axis in axes else size for axis, size in enumerate(shape)]
        self.results = int(np.prod(self.kept))


class Reduction(Planned):
    @np.errstate(all="ignore")
    def enqueue(self, address, strides, first, second, statistics, correction, device, stream):
        x = load(address, self.element, self.shape, strides)
        rows = np.moveaxis(x, self.axes, range(-len(self.axes), 0)).reshape(
            self.results, self.count
        )
        if self.name in REDUCERS:
            result = REDUCERS[self.name](rows, 1)
        else:
            result = (np.std if self.name == "std" else np.var)(rows, 1, ddof=correction)
        store(first, self.stored, result)
        if second:
            store(second, self.stored, rows.mean(1))
        if statistics:
            both = statistics_of(self.name, rows, result, self.count - correction)
            store(statistics, self.real, np.stack(both, 1), (2, 1))


class Gradient(Planned):
    @np.errstate(all="ignore")
    def enqueue(
        self, address, strides, statistics, first, first_step, second, second_step, output,
        output_strides, device, stream,
    ):  # fmt: skip
        def of_results(address, name, step):
            return load(address, name, [self.results], [step]).reshape(self.kept)

        centres, divisors = load(statistics, self.real, [2, self.results], [1, 2])
        x = load(address, self.element, self.shape, strides)
        factors = of_results(first, self.stored, first_step) / divisors.reshape(self.kept)
        gradient = FORMULAS[self.name](x, centres.reshape(self.kept)) * factors
        if second:
            gradient += of_results(second, self.stored, second_step) / self.count
        store(output, self.element, np.asarray(gradient), output_strides)


class Segments:
    def __init__(self, name, element, are_wide, converted):
        self.name, self.element, self.offsets_type = name, element, "int64" if are_wide else "int32"
        self.stored = stored_type(name, element, converted)
        limits = (-np.inf, np.inf)
        if "int" in element:
            limits = np.iinfo(element).min, np.iinfo(element).max
        self.initial = {"sum": 0, "min": limits[1], "max": limits[0]}[name]

    @np.errstate(all="ignore")
    def enqueue(self, address, n, offsets, segments, output, scratch, checks, device, stream):
        x = load(address, self.element, [n], [1])
        offsets = load(offsets, self.offsets_type, [segments + 1], [1]).tolist()
        parts = (x[start:end] for start, end in itertools.pairwise(offsets))
        results = [REDUCERS[self.name](part, initial=self.initial) for part in parts]
        store(output, self.stored, np.array(results))
        return not checks or sorted([0, *offsets, n]) == [0, *offsets, n]


def take_cpu_tensors(launching):
    launching.DEVICE = "cpu"
    launching.allocate = launching.torch._C._dynamo.guards._empty_strided_cpu
    launching.current_device = lambda: -1
    launching.current_stream = lambda device: 0


native = sys.modules["reduction_lab_ops._native"] = types.ModuleType("_native")
native.Reduction, native.Gradient, native.Segments = Reduction, Gradient, Segments
native.MAX_RANK, native.segment_scratch_bytes = 16, lambda n: 1
wrapt.register_post_import_hook(take_cpu_tensors, "reduction_lab_ops._torch.launching")
