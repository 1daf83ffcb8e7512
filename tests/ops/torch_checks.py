"""reduction_lab_ops against PyTorch. test_ops_package.py runs this once it is installed."""

import concurrent.futures
import functools
import math
import random

import pytest
import reduction_lab_ops as ops
import torch
from references import DEVICE, REFERENCES, SMOOTH, needs_gpu, parts, random_view


@pytest.mark.parametrize(
    "dtype",
    ["float16", "bfloat16", "float32", "float64", "int8", "int64", "uint16", "uint32", "bool"],
)
@pytest.mark.parametrize("name", REFERENCES)
def test_random_shapes_and_strides(name, dtype):
    dtype, chance = getattr(torch, dtype), random.Random(name)
    torch.manual_seed(1)
    if not dtype.is_floating_point and name not in ("sum", "min", "max", "argmin", "argmax"):
        with pytest.raises(TypeError, match="is not supported"):
            getattr(ops, name)(torch.ones(3, dtype=dtype, device=DEVICE))
        return
    for _ in range(25):
        x, keep = random_view(chance, dtype), chance.random() < 0.5
        axes = tuple(chance.sample(range(-x.ndim, 0), chance.randint(1, x.ndim)))
        if name.startswith("arg"):
            axes = chance.choice([None, axes[0]])
        wanted = REFERENCES[name](x.double(), axes, keepdim=keep)
        got = getattr(ops, name)(x, axis=axes, keepdims=keep)
        for one, other in zip(parts(got), parts(wanted), strict=True):
            counts = name.startswith("arg") or (name == "sum" and not dtype.is_floating_point)
            assert one.dtype == (torch.int64 if counts else dtype)
            if one.is_floating_point():
                relative = max(torch.finfo(dtype).eps, 1e-5 if dtype != torch.float64 else 1e-12)
                absolute = 1e-9 if dtype == torch.float64 else 1e-2
                torch.testing.assert_close(one, other.to(dtype), rtol=relative, atol=absolute)
            else:
                assert torch.equal(one.double(), other.double())


@pytest.mark.parametrize("name", REFERENCES)
def test_nan_propagates(name):
    x = torch.randn(6, 300, device=DEVICE)
    x[1, 77] = x[1, 200] = x[4, 0] = torch.nan
    for axis in (0, 1):
        wanted = REFERENCES[name](x, axis, keepdim=False)
        torch.testing.assert_close(
            getattr(ops, name)(x, axis), wanted, equal_nan=True, atol=1e-4, rtol=1e-5
        )


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "float64", "int8", "int32", "bool"])
def test_products_and_truths(dtype):
    dtype, chance = getattr(torch, dtype), random.Random(dtype)
    torch.manual_seed(8)
    for _ in range(25):
        x = random_view(chance, dtype)
        axis = chance.randrange(x.ndim)
        axes = chance.choice([None, (axis,), tuple({0, axis})])
        for ours, theirs in ((ops.any, torch.any), (ops.all, torch.all)):
            for tried in (x, x * (x > 30).to(dtype)):  # the second has negative zeros
                torch.testing.assert_close(ours(tried, axes), theirs(tried, axes))
        if dtype.is_floating_point:
            x = x / 20
        wanted = x.double().prod(axis).to(dtype) if dtype.is_floating_point else x.prod(axis)
        torch.testing.assert_close(ops.prod(x, axis), wanted)


def test_products_and_truths_at_their_edges():
    empty, nan = torch.ones(0, device=DEVICE), torch.full((3,), torch.nan, device=DEVICE)
    assert ops.prod(empty) == 1 and ops.all(empty) and not ops.any(empty)
    assert ops.prod(nan).isnan() and ops.all(nan) and ops.any(nan)
    halves = torch.full((3,), 256, dtype=torch.float16, device=DEVICE)
    assert ops.prod(halves, dtype=torch.float32) == 2**24
    with torch.autocast(DEVICE, torch.float16):
        assert ops.prod(halves) == 2**24
    assert not ops.any(nan.requires_grad_()).requires_grad


@pytest.mark.parametrize("axis", [None, 1, (0, 2), ()])
def test_a_products_derivatives_with_none_one_and_several_zeros(axis):
    torch.manual_seed(9)
    x = torch.randn(2, 3, 2, dtype=torch.float64, device=DEVICE)
    function = functools.partial(ops.prod, axis=axis)
    for place in [(0, 0, 0), (0, 2, 0), (1, 0, 1)]:
        tried = x.clone().requires_grad_()
        assert torch.autograd.gradcheck(
            function, tried, check_forward_ad=True, check_batched_grad=True
        )
        assert torch.autograd.gradgradcheck(function, tried, check_fwd_over_rev=True)
        x[place] = 0


def test_a_row_has_the_same_bits_alone_and_in_a_batch():
    x = torch.randn(3, 100000, device=DEVICE)
    assert torch.equal(ops.sum(x[:1], 1), ops.sum(x, 1)[:1])
    assert torch.equal(ops.sum(x.T), ops.sum(x.flatten()))
    torch.testing.assert_close(ops.mean(x), x.double().mean().float())


def test_a_remembered_call_does_not_excuse_a_mistake():
    x = torch.ones(2, 3, device=DEVICE)
    for good, bad in [(1, 1.0), (1, True), ((0, 1), (0, 1.0))]:
        ops.sum(x, good)
        with pytest.raises(TypeError, match="an axis is an integer"):
            ops.sum(x, bad)


def test_the_options_and_the_edges():
    ones = torch.ones(3001, dtype=torch.bfloat16, device=DEVICE)
    assert ops.sum(ones, dtype=torch.float32).item() == ops.exact_sum(ones).item() == 3001
    assert ops.sum(ones, dtype=torch.int32).dtype == torch.int32
    x = torch.tensor([[1e30, 5], [1, 5], [-1e30, 5]], device=DEVICE)
    assert ops.exact_sum(x[:, 0]).item() == 1
    assert torch.equal(ops.sum(x, axis=()), x) and ops.max(x[0, 1]).item() == 5
    assert ops.var(x[1], correction=1).item() == 8
    assert ops.sum(x[:0], axis=0).tolist() == [0, 0] and ops.max(x[:0], axis=1).shape == (0,)
    assert ops.mean(x[:0]).isnan() and ops.logsumexp(x[:0]).item() == -torch.inf
    negated = torch.complex(x[1], x[1]).conj().imag
    assert negated.is_neg() and ops.sum(negated).item() == -6


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: ops.sum(x, axis=2), IndexError, "axis 2 is out of range"),
        (lambda x: ops.sum(x, axis=(0, -2)), ValueError, "repeats an axis"),
        (lambda x: ops.sum(x, axis=1.0), TypeError, "an axis is an integer"),
        (lambda x: ops.argmax(x, axis=(0, 1)), TypeError, "an axis is an integer"),
        (lambda x: ops.max(x[:0]), ValueError, "is empty"),
        (lambda x: ops.sum(x.to(torch.complex64)), TypeError, "complex64 is not supported"),
        (lambda x: ops.exact_sum(x.double()), TypeError, "float64 is not supported"),
        (lambda x: ops.sum(x.to("meta")), ValueError, "on the device meta"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(2, 3, device=DEVICE))


@pytest.mark.parametrize("axis", [None, 1, (0, 2), ()])
@pytest.mark.parametrize("name", SMOOTH)
def test_gradients(name, axis):
    torch.manual_seed(2)
    x = torch.randn(2, 4, 3, dtype=torch.float64, device=DEVICE, requires_grad=True)
    function = functools.partial(getattr(ops, name), axis=axis)
    assert torch.autograd.gradcheck(function, x, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(function, x, check_fwd_over_rev=True)


def test_ties_share_a_gradient_and_a_zero_norm_has_none():
    x = torch.tensor([3.0, 1, 3], device=DEVICE, requires_grad=True)
    assert torch.autograd.grad(ops.max(x), x)[0].tolist() == [0.5, 0, 0.5]
    assert torch.autograd.grad(ops.norm(x * 0), x)[0].tolist() == [0, 0, 0]
    assert torch.autograd.grad(ops.exact_sum(x), x)[0].tolist() == [1, 1, 1]


def test_many_ties_of_halves_share_a_gradient():
    x = torch.ones(70000, dtype=torch.float16, device=DEVICE, requires_grad=True)
    assert torch.autograd.grad(ops.max(x), x)[0].double().sum().item() == pytest.approx(1, 0.003)


def test_the_gradient_of_a_halfs_variance_survives_a_loss_scale():
    torch.manual_seed(3)
    x = (torch.randn(4096, device=DEVICE) * 10).half().requires_grad_()
    scale = torch.tensor(2048.0, dtype=torch.float16, device=DEVICE)
    [got] = torch.autograd.grad(ops.var(x), x, scale)
    [wanted] = torch.autograd.grad(torch.var(x.double(), correction=0), x, scale.double())
    torch.testing.assert_close(got, wanted)


def test_the_mean_has_a_gradient_where_the_variance_is_undefined():
    x = torch.ones(1, device=DEVICE, requires_grad=True)
    assert torch.autograd.grad(ops.var_mean(x, correction=1)[1], x)[0].item() == 1


def test_results_are_tensors_of_their_own():
    x = torch.randn(3, 5, device=DEVICE, requires_grad=True)
    assert not ops.sum(x, axis=0, keepdims=True).detach_().requires_grad
    gradients = []
    for variance, mean in (ops.var_mean(x, 1), torch.var_mean(x, 1, correction=0)):
        gradients.append(torch.autograd.grad((variance + mean.mul_(2)).sum(), x))
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("axis", [None, 0, 1])
@pytest.mark.parametrize("name", ["sum", "min", "max", "argmin", "argmax"])
def test_any_byte_but_zero_is_one_true_element(name, axis):
    torch.manual_seed(4)
    raw = torch.randint(1, 256, (64, 96), dtype=torch.uint8, device=DEVICE)
    raw[::3, ::5] = 0
    wanted = REFERENCES[name]((raw != 0).long(), *[axis] * (axis is not None))
    got = getattr(ops, name)(raw.view(torch.bool), axis)
    assert torch.equal(got.view(torch.uint8) if got.dtype == torch.bool else got, wanted)


@pytest.mark.parametrize("place", [0, 1, 2**19, -1])
def test_an_outlier_does_not_move_the_mean(place):
    torch.manual_seed(5)
    x = torch.randn(2**20, device=DEVICE)
    x[place] = 1e4
    wanted = torch.var_mean(x.double(), correction=0)
    torch.testing.assert_close(
        [*map(torch.Tensor.double, ops.var_mean(x))], [*wanted], rtol=2e-6, atol=0
    )


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([1e20, 1, 1], torch.float32), ([1e-23], torch.float32), ([3e30, 4e30], torch.bfloat16),
        ([3e200, 1e-200, 4e200], torch.float64), ([3e-200, 4e-200], torch.float64),
    ],
)  # fmt: skip
def test_a_norm_that_fits_its_type_is_right(values, dtype):
    x = torch.tensor(values, dtype=dtype, device=DEVICE)
    wanted = math.hypot(*x.tolist())
    assert ops.norm(x).item() == pytest.approx(wanted, rel=2 * torch.finfo(dtype).eps, abs=0)


@pytest.mark.parametrize("name", [*REFERENCES, "exact_sum", "prod", "any", "all"])
def test_the_operators_pass_opcheck(name):
    x = torch.randn(5, 8, device=DEVICE).T.requires_grad_()
    axes = [0, 1] if name == "exact_sum" else [0]
    operator = getattr(torch.ops.reduction_lab, name).default
    torch.library.opcheck(operator, (x, axes, False, None, 1.0))


def model(x):
    variance, mean = ops.var_mean(x, axis=0, keepdims=True)
    return ops.logsumexp((x - mean) * variance.rsqrt(), axis=-1) + ops.argmax(x, axis=1)


@needs_gpu
@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_under_torch_compile(mode):
    torch.compiler.reset()
    compiled = torch.compile(model, fullgraph=True, mode=mode)
    for rows in (600, 600, 600, 40, 9):
        x = torch.randn(rows, 16, device=DEVICE, requires_grad=True)
        both = [(y := f(x), torch.autograd.grad(y.sum(), x)[0]) for f in (compiled, model)]
        torch.testing.assert_close(*both, atol=1e-4, rtol=1e-4)
        del both, y


@needs_gpu
def test_in_a_cuda_graph():
    x = torch.randn(5000, 16, device=DEVICE)
    model(x)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        replayed = model(x)
    for _ in range(3):
        x.normal_()
        graph.replay()
        assert torch.equal(replayed, model(x))


@needs_gpu
def test_each_thread_and_stream_waits_for_its_own_work():
    def sums_are_right(value):
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.zeros(20000, 16, device=DEVICE)
            ops.sum(x, axis=0)  # loading a kernel would wait for the device
            torch.cuda._sleep(10**7)
            x.fill_(value)
            return (
                (torch.stack([ops.sum(x, axis=0) for _ in range(200)]) == 20000 * value)
                .all()
                .item()
            )

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert all(pool.map(sums_are_right, range(1, 9)))
