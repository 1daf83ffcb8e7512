"""The segments' sums, minima and maxima, against PyTorch."""

import functools
import itertools

import pytest
import reduction_lab_ops as ops
import torch
from references import DEVICE, needs_gpu
from torch import func

PAIRS = {"segment_sum": torch.sum, "segment_min": torch.amin, "segment_max": torch.amax}


def on_device(values, dtype=torch.int64):
    return torch.tensor(values, dtype=dtype, device=DEVICE)


def one_by_one(name, x, starts):
    return torch.stack([PAIRS[name](x[start:end]) for start, end in itertools.pairwise(starts)])


@pytest.mark.parametrize("offsets_type", [torch.int32, torch.int64], ids=str)
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64", "int32", "int64"])
@pytest.mark.parametrize("name", PAIRS)
def test_short_and_long_segments_of_a_view(name, dtype, offsets_type):
    torch.manual_seed(1)
    x = torch.randint(-99, 100, (60000,), device=DEVICE).to(getattr(torch, dtype))[::2]
    starts = [3, 4, 9, 73, 200, 1500, 5000, 29990]
    got = getattr(ops, name)(x, on_device(starts, offsets_type))
    wanted = one_by_one(name, x.double(), starts).to(PAIRS[name](x).dtype)
    torch.testing.assert_close(got, wanted, rtol=0, atol=0)


def test_the_edges():
    x, offsets = on_device([1, torch.nan, 3], torch.float32), on_device([0, 0, 2, 3])
    for name, empty in zip(PAIRS, [0, torch.inf, -torch.inf], strict=True):
        wanted = on_device([empty, torch.nan, 3], torch.float32)
        torch.testing.assert_close(getattr(ops, name)(x, offsets), wanted, equal_nan=True)
    assert ops.segment_min(on_device([5], torch.int32), offsets[:2]).tolist() == [2**31 - 1]
    assert ops.segment_sum(x, offsets[:1]).shape == (0,)
    assert ops.segment_sum(x[:0], offsets[:2]).tolist() == [0]
    ones = torch.ones(3001, dtype=torch.bfloat16, device=DEVICE)
    assert ops.segment_sum(ones, on_device([0, 3001]), dtype=torch.float32).tolist() == [3001]


@pytest.mark.parametrize("starts", [[0, 9, 5, 10], [-1, 5], [0, 11], [11], [0, 2**40, 10]])
def test_bad_offsets_raise_and_the_gpu_goes_on(starts):
    x = torch.ones(10, device=DEVICE)
    with pytest.raises(ValueError, match="the offsets decrease, or are not all from 0 to 10"):
        ops.segment_sum(x, on_device(starts))
    ops.segment_sum(x, on_device(starts), check_offsets=False)
    assert ops.segment_sum(x, on_device([0, 4, 10])).tolist() == [4, 6]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x, o: ops.segment_sum(x, [0, 3]), TypeError, "the offsets are a tensor"),
        (lambda x, o: ops.segment_sum(x, o.float()), TypeError, "int32 or int64, not float32"),
        (lambda x, o: ops.segment_sum(x, o.to("meta")), ValueError, "the offsets are on meta"),
        (lambda x, o: ops.segment_sum(x, o[:0]), ValueError, "there is no offset"),
        (lambda x, o: ops.segment_min(x[None], o), ValueError, "one axis, not 2 and 1"),
        (lambda x, o: ops.segment_max(x.bool(), o), TypeError, "bool is not supported"),
        (lambda x, o: ops.segment_sum(x, o, dtype=torch.int8), TypeError, "cannot be int8"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(torch.ones(3, device=DEVICE), on_device([0, 3]))


@pytest.mark.parametrize("name", PAIRS)
def test_derivatives(name):
    torch.manual_seed(2)
    x, starts = torch.randn(9, dtype=torch.float64, device=DEVICE, requires_grad=True), [1, 4, 5, 8]
    function = functools.partial(lambda o, x: getattr(ops, name)(x, o), on_device(starts))
    assert torch.autograd.gradcheck(function, x, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(function, x, check_fwd_over_rev=True)
    tied = torch.ones_like(x)
    wanted = func.jacrev(lambda x: one_by_one(name, x, starts))(tied)
    for jacobian in (func.jacrev, func.jacfwd):
        torch.testing.assert_close(jacobian(function)(tied), wanted)


@pytest.mark.parametrize("name", PAIRS)
def test_as_an_operator(name):
    x, starts = torch.randn(2, 9, device=DEVICE), [0, 4, 9]
    offsets, function = on_device(starts), getattr(ops, name)
    operator = getattr(torch.ops.reduction_lab, name).default
    torch.library.opcheck(operator, (x[0].requires_grad_(), offsets, None, True))
    wanted = torch.stack([one_by_one(name, row, starts) for row in x])
    torch.testing.assert_close(func.vmap(function, (0, None))(x, offsets), wanted)
    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(x[1], offsets), wanted[1])


@needs_gpu
def test_in_a_cuda_graph():
    x, offsets = torch.ones(10, device=DEVICE), on_device([0, 4, 10])
    ops.segment_sum(x, offsets)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        sums = ops.segment_sum(x, offsets)
    for middle in (99, 7):
        offsets[1] = middle
        graph.replay()
    assert sums.tolist() == [7, 3]
