"""The backward kernel, against PyTorch in float64."""

import random

import pytest
import reduction_lab_ops as ops
import torch
from references import DEVICE, REFERENCES, needs_gpu, parts, random_view
from torch.utils.checkpoint import checkpoint

NAMES = ["var", "var_mean", "std", "min", "max", "logsumexp", "norm"]
TYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
LAYOUTS = [
    ((70001,), (0,)), ((33, 4099), (1,)), ((5001, 3), (1,)), ((700, 256), (0,)), ((700, 259), (0,)),
    ((3, 20001), (0,)), ((5, 333, 7), (1,)), ((9, 40, 7, 7), (0, 2, 3)),
]  # fmt: skip


def compare(name, x, axes, incoming=torch.randn_like):
    x, wide = x.detach().requires_grad_(), x.detach().double().requires_grad_()
    results = parts(getattr(ops, name)(x, axes))
    given = [incoming(result) for result in results]
    [got] = torch.autograd.grad(results, x, given)
    theirs = parts(REFERENCES[name](wide, axes, keepdim=False))
    [wanted] = torch.autograd.grad(theirs, wide, [each.double() for each in given])
    limits = torch.finfo(x.dtype)
    relative = max(limits.eps, 1e-5 if x.dtype != torch.float64 else 1e-12)
    absolute = max(relative * wanted.abs().max().item(), limits.tiny * limits.eps, 1e-12)
    torch.testing.assert_close(got.double(), wanted, rtol=relative, atol=absolute)


@pytest.mark.parametrize("dtype", TYPES, ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_every_kind_of_layout(name, dtype):
    torch.manual_seed(1)
    for shape, axes in LAYOUTS:
        compare(name, torch.randn(shape, device=DEVICE).to(dtype), axes)


@pytest.mark.parametrize("name", NAMES)
def test_any_strides_of_the_input_and_of_the_incoming_gradient(name):
    torch.manual_seed(2)
    chance = random.Random(name)
    kinds = [
        torch.randn_like,
        lambda result: result.new_full((), 3).expand_as(result),
        lambda result: (
            result.new_empty((2, *result.shape[::-1]))
            .normal_()[1]
            .permute(tuple(reversed(range(result.ndim))))
        ),
        lambda result: result.new_empty(result.shape[-1:]).normal_().expand_as(result),
    ]
    for turn in range(40):
        x = random_view(chance, torch.float64)
        axes = tuple(chance.sample(range(x.ndim), chance.randint(1, x.ndim)))
        if name != "std" or x.std(axes, correction=0).min() > 1e-6:  # or rounding decides the sign
            compare(name, x, axes, kinds[turn % len(kinds)])


@pytest.mark.parametrize("name", NAMES)
def test_the_backward_pass_allocates_only_the_gradient(name):
    x = torch.randn(64, 1000, device=DEVICE, requires_grad=True)
    results = parts(getattr(ops, name)(x, 1))
    given = [torch.ones_like(result) for result in results]
    activities = [torch.profiler.ProfilerActivity.CPU]
    with torch.profiler.profile(activities=activities) as profile:
        torch.autograd.grad(results, x, given)
    operators = {event.name for event in profile.events() if event.name.startswith("aten::")}
    assert operators - {"aten::resolve_neg"} == {"aten::empty_like", "aten::empty_strided"}


@pytest.mark.parametrize("name", NAMES)
def test_the_kernel_and_the_formulas_agree_beside_zeros_infinities_and_nan(name):
    inf, nan = torch.inf, torch.nan
    rows = [[0, 0, 0], [1, nan, nan], [-inf, -inf, -inf], [-inf, 1, 2], [inf, 1, 2]]
    x = torch.tensor(rows, device=DEVICE, requires_grad=True)
    result = parts(getattr(ops, name)(x, 1))[0].sum()
    [by_kernel] = torch.autograd.grad(result, x, retain_graph=True)
    [by_formula] = torch.autograd.grad(result, x, create_graph=True)
    assert by_formula.isfinite().any()
    torch.testing.assert_close(
        *(g.nan_to_num(nan, nan, nan) for g in (by_kernel, by_formula)), equal_nan=True
    )


def test_with_checkpoints_and_with_saved_tensors_in_another_layout():
    x = torch.randn(6, 50, device=DEVICE, requires_grad=True)
    [wanted] = torch.autograd.grad(x.logsumexp(0).sum(), x)
    again = checkpoint(ops.logsumexp, x, 0, use_reentrant=False)
    with torch.autograd.graph.saved_tensors_hooks(lambda t: t.t().contiguous(), torch.t):
        transposed = ops.logsumexp(x, 0)
    moved = []
    for pack in (
        lambda t: torch.stack([t, torch.zeros_like(t)], -1)[..., 0],
        lambda t: torch.cat([t.new_zeros(1), t.flatten()])[1:].view_as(t),
    ):
        with torch.autograd.graph.saved_tensors_hooks(pack, lambda t: t):
            moved.append(ops.logsumexp(x, 0))
    for result in (again, transposed, *moved):
        torch.testing.assert_close(torch.autograd.grad(result.sum(), x)[0], wanted)


def test_an_empty_input_has_an_empty_gradient():
    x = torch.ones(0, 3, device=DEVICE, requires_grad=True)
    for axis in (0, 1):
        assert torch.autograd.grad(ops.norm(x, axis).sum(), x)[0].shape == (0, 3)


@needs_gpu
@pytest.mark.parametrize("axis", [0, 1])
def test_more_elements_than_one_launch_takes(axis):
    if torch.cuda.mem_get_info()[0] < 12 << 30:
        pytest.skip("needs 12 GiB")
    x = torch.zeros(2**15 + 1, 2**15 + 1, dtype=torch.float16, device=DEVICE).fill_diagonal_(1)
    given = (torch.arange(len(x), device=DEVICE) % 1000 + 1).half()
    [got] = torch.autograd.grad(ops.max(x.requires_grad_(), axis), x, given)
    assert torch.equal(got, given.diag())
