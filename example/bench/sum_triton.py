# Triton: each program adds up one tile, and adds that to the output.
import torch
import triton
import triton.language as tl

TILE = 8192


@triton.jit
def add_tile(values: tl.tensor, output: tl.tensor, n: int, tile: tl.constexpr) -> None:
    places = tl.program_id(0) * tile + tl.arange(0, tile)
    tl.atomic_add(output, tl.sum(tl.load(values + places, mask=places < n, other=0)))


def solve(values: torch.Tensor, output: torch.Tensor, n: int) -> None:
    add_tile[(triton.cdiv(n, TILE),)](values, output, n, TILE, num_warps=8)
