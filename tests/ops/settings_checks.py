"""Values, gradients and tangents against PyTorch in float64, wherever people put a reduction."""

import concurrent.futures
import contextlib
import functools
import io
import os
import subprocess
import sys

import pytest
import reduction_lab_ops as ops
import torch
from references import DEVICE, REFERENCES, SMOOTH, needs_gpu, parts
from torch import func
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx

SHAPE, AXES = (6, 5, 48), (0, 2)
TYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
BACKEND = "inductor" if DEVICE == "cuda" else "aot_eager"


def inputs(dtype):
    """By kind, each with the operations whose results fit the type."""
    torch.manual_seed(6)
    x = torch.randn(SHAPE, dtype=torch.float64, device=DEVICE)
    outlier = x.clone()
    outlier[0, :, 0] = 1000
    limits = torch.finfo(torch.float32 if dtype == torch.float64 else dtype)
    unsquared = [name for name in SMOOTH if name not in ("var", "var_mean", "std")]
    kinds = {
        "normal": (x, SMOOTH),
        "outlier": (outlier, SMOOTH),
        "ties": (x.round().clamp(-1, 1), SMOOTH),
        "huge": (x * limits.max / 1024, unsquared),
        "tiny": (x * limits.tiny * 64, unsquared),
    }
    return {kind: (values.to(dtype), names) for kind, (values, names) in kinds.items()}


def ours(x):
    return tuple(part for name in SMOOTH for part in parts(getattr(ops, name)(x, AXES)))


def theirs(x):
    # PyTorch's gradient of logsumexp is wrong once the logarithm is lost beside the maximum.
    top = x.detach().amax(AXES, keepdim=True)
    results = {name: REFERENCES[name](x, AXES, keepdim=False) for name in SMOOTH}
    results["logsumexp"] = (x - top).logsumexp(AXES) + top.squeeze(AXES)
    return tuple(part for result in results.values() for part in parts(result))


NAMES = [name for name in SMOOTH for _ in range(1 + (name == "var_mean"))]


def each_on_its_own(function):
    """Every result has its own copy of the input, so one backward pass gives every gradient."""
    return lambda copies: [function(x)[place] for place, x in enumerate(copies)]


def separately(copies):
    results = [parts(getattr(ops, name)(x, AXES)) for name, x in zip(NAMES, copies, strict=True)]
    return [own[-1 if NAMES[place - 1] == NAMES[place] else 0] for place, own in enumerate(results)]


def backward(function, x):
    copies = [x.clone().requires_grad_() for _ in NAMES]
    results = function(copies)
    gradients = torch.autograd.grad(results, copies, [torch.ones_like(r) for r in results])
    return [result.detach() for result in results], gradients


def direction(x):
    return (torch.arange(x.numel(), device=DEVICE) % 61 / 128 + 0.5).view(x.shape).to(x.dtype)


def with_duals(function, x):
    with forward_ad.dual_level():
        results = function(forward_ad.make_dual(x, direction(x)))
        return [*zip(*map(forward_ad.unpack_dual, results), strict=True)]


def with_jvp(function, x):
    return func.jvp(function, (x,), (direction(x),))


def with_vjp(x):
    results, pull = func.vjp(separately, [x] * len(NAMES))
    return results, pull([torch.ones_like(result) for result in results])[0]


def with_vmap(x):
    both = func.vmap(with_vjp, in_dims=1)(torch.stack([x.flip(0), x], 1))
    return [[tensor[1] for tensor in tensors] for tensors in both]


def with_autocast(x):
    with torch.autocast(DEVICE, torch.bfloat16):
        return backward(separately, x)


class Module(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def exported(function, example):
    torch.export.save(torch.export.export(Module(function), (example,)), file := io.BytesIO())
    file.seek(0)
    return torch.export.load(file).module()


@functools.cache
def exported_for(dtype):
    return exported(separately, [torch.ones(SHAPE, dtype=dtype, device=DEVICE) for _ in NAMES])


def in_a_graph(x):
    held = torch.zeros_like(x)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        results = backward(separately, held)
    held.copy_(x)
    graph.replay()
    graph.replay()
    return results


def compiled(function, **options):
    return torch.compile(function, fullgraph=True, backend=BACKEND, **options)


COMPILED = compiled(separately)
COMPILED_JVP = compiled(lambda x: with_jvp(ours, x))
REVERSE = {
    "eager": functools.partial(backward, separately),
    "autocast": with_autocast,
    "vjp": with_vjp,
    "vmap": with_vmap,
    "compile": functools.partial(backward, COMPILED),
    "export": lambda x: backward(exported_for(x.dtype), x),
    "graph": in_a_graph,
}
FORWARD = {
    "duals": functools.partial(with_duals, ours),
    "jvp": functools.partial(with_jvp, ours),
    "compiled jvp": COMPILED_JVP,
    "exported duals": lambda x: with_duals(lambda y: exported_for(x.dtype)([y] * len(NAMES)), x),
}


@pytest.mark.parametrize("dtype", TYPES, ids=str)
@pytest.mark.parametrize("setting", [*REVERSE, *FORWARD])
def test_values_and_derivatives(setting, dtype):
    if setting == "graph" and DEVICE == "cpu":
        pytest.skip("needs a GPU")
    if "compile" in setting and dtype in (torch.bfloat16, torch.float64):
        pytest.skip("the other two types take the same code, and compiling is slow")
    for kind, (x, names) in inputs(dtype).items():
        got = (REVERSE | FORWARD)[setting](x)
        if setting in REVERSE:
            wanted = backward(each_on_its_own(theirs), x.double())
        else:
            wanted = with_jvp(theirs, x.double())
        for what, ones, others in zip(("value", "derivative"), got, wanted, strict=True):
            for name, one, other in zip(NAMES, ones, others, strict=True):
                if name not in names:
                    continue
                limits = torch.finfo(dtype)
                relative = max(limits.eps, 1e-5 if dtype != torch.float64 else 1e-12)
                absolute = max(relative * other.abs().max().item(), limits.tiny * limits.eps)
                torch.testing.assert_close(
                    one.double(), other, rtol=relative, atol=absolute,
                    msg=lambda text, case=(what, name, kind): f"{case}: {text}",
                )  # fmt: skip


@pytest.mark.parametrize("setting", ["eager", "compile", "export", "vmap"])
def test_autocast_gives_pytorchs_types_and_no_overflow(setting):
    x = torch.full(SHAPE, 6000.0, dtype=torch.float16, device=DEVICE)
    function = {
        "eager": lambda: ours,
        "compile": lambda: compiled(ours),
        "export": lambda: exported(ours, x),
        "vmap": lambda: lambda x: [result[0] for result in func.vmap(ours)(x[None])],
    }[setting]()
    with torch.autocast(DEVICE, torch.float16):
        results = dict(zip(NAMES, function(x), strict=True))
        assert ops.sum(x, dtype=torch.float16).dtype == torch.float16
        if DEVICE == "cuda":  # on a CPU, PyTorch has other rules
            for name in SMOOTH:
                assert (
                    results[name].dtype == parts(REFERENCES[name](x, AXES, keepdim=False))[0].dtype
                )
    widened = {name for name, result in results.items() if result.dtype == torch.float32}
    assert widened == {"sum", "norm", "logsumexp"}
    assert results["sum"].tolist() == [6000 * 288] * 5 and results["norm"].isfinite().all()


@pytest.mark.parametrize("outer", [func.jacfwd, func.jacrev])
@pytest.mark.parametrize("inner", [func.jacfwd, func.jacrev])
def test_second_derivatives_in_any_order_of_modes(outer, inner):
    torch.manual_seed(7)
    x = torch.randn(2, 2, 2, dtype=torch.float64, device=DEVICE)
    got, wanted = (outer(inner(lambda x, f=f: torch.stack(f(x.sin()))))(x) for f in (ours, theirs))
    torch.testing.assert_close(got, wanted)


def test_centring_has_no_tangent_along_the_ones():
    x = torch.randn(8, device=DEVICE)
    assert not func.jvp(lambda x: x - ops.mean(x), (x,), (torch.ones_like(x),))[1].any()


def test_indices_and_the_exact_sum_under_transforms():
    x = torch.randn(3, 4, 5, device=DEVICE)
    assert torch.equal(func.vmap(ops.argmax, 1)(x), func.vmap(torch.argmax, 1)(x))
    torch.testing.assert_close(func.vmap(ops.exact_sum)(x), x.sum((1, 2)))
    picked = func.grad(lambda x: x.flatten()[ops.argmin(x)])(x)
    assert torch.equal(picked, (x == x.min()).float())
    with forward_ad.dual_level():
        assert ops.argmax(forward_ad.make_dual(x, x)) == x.argmax()


@pytest.mark.parametrize("trace", [make_fx, lambda f: lambda x: torch.jit.trace(f, x)])
def test_a_trace_records_the_call(trace):
    traced = trace(lambda x: ops.sum(x, 0))(torch.ones(3, 2, device=DEVICE))
    assert traced(torch.full((3, 2), 2.0, device=DEVICE)).tolist() == [6, 6]


@pytest.mark.parametrize("name", ["max", "argmin", "mean", "var", "norm"])
def test_a_size_that_depends_on_the_data_compiles(name):
    x = torch.tensor([-1.0, 5, 2, -3], device=DEVICE, requires_grad=True)
    function = compiled(lambda x: getattr(ops, name)(x[x > 0]))
    with torch._dynamo.config.patch(capture_dynamic_output_shape_ops=True):
        got, wanted = function(x), REFERENCES[name](x[x > 0], 0, keepdim=False)
    torch.compiler.reset()
    torch.testing.assert_close(got, wanted)
    if got.requires_grad:
        torch.testing.assert_close(torch.autograd.grad(got, x), torch.autograd.grad(wanted, x))


def test_sizes_may_be_symbols():
    function = compiled(lambda x: ops.var(x, 0, correction=1), dynamic=True)
    for rows in (7, 30):
        x = torch.randn(rows, 3, device=DEVICE, requires_grad=True)
        both = [(y, torch.autograd.grad(y.sum(), x)) for y in (function(x), x.var(0))]
        torch.testing.assert_close(*both)


@pytest.mark.parametrize("first", ["vmap", "jvp", "fake"])
def test_a_threads_first_call_leaves_nothing_behind(first):
    x = torch.ones(20000, 16, device=DEVICE)

    def calls():
        with contextlib.suppress(Exception):
            if first == "fake":
                with FakeTensorMode(allow_non_fake_inputs=True):
                    ops.sum(x, 0)
            else:
                func.vmap(ops.sum)(x) if first == "vmap" else func.jvp(ops.sum, (x,), (x,))
        return ops.sum(x, 0).tolist()

    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        assert thread.submit(calls).result() == [20000] * 16


@needs_gpu
def test_graphs_that_come_and_go_keep_their_own_workspaces():
    x, graphs = torch.ones(20000, 16, device=DEVICE), []
    for turn in range(12):
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            graphs.append((graph, ops.sum(x, 0), torch.cuda.Stream()))
        del graphs[: turn % 3 == 2]
        x += 1
        torch.cuda.synchronize()
        for graph, _, stream in graphs * 5:
            with torch.cuda.stream(stream):
                graph.replay()
        torch.cuda.synchronize()
        assert all((sums == 20000 * (turn + 2)).all() for _, sums, _ in graphs)


def in_another_python(code):
    start = "import stand_in\n" if DEVICE == "cpu" else ""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", start + code]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("imports", ["torch, reduction_lab_ops", "reduction_lab_ops, torch"])
def test_an_exported_model_loads_before_any_call(tmp_path, imports):
    example = torch.ones(3, device=DEVICE)
    torch.export.save(torch.export.export(Module(ops.sum), (example,)), file := tmp_path / "a.pt2")
    call = f"torch.export.load({str(file)!r}).module()(torch.ones(3, device={DEVICE!r}))"
    done = in_another_python(f"import {imports}\nprint({call}.item())")
    assert done.stdout == "3.0\n", done.stderr


def test_an_older_pytorch_gets_a_clear_error():
    done = in_another_python(
        "import torch\ntorch.__version__ = type(torch.__version__)('2.6.0')\n"
        "import reduction_lab_ops as ops\nprint('imported')\nops.sum(torch.ones(3))"
    )
    assert done.stdout == "imported\n"
    assert done.stderr.endswith("PyTorch 2.6.0 is too old. Install 2.7 or later\n")
