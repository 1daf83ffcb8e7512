"""Cold times of the segments of reduction_lab_ops, and of a whole sum. Install ./python first.

The peers are torch.segment_reduce, and cuSPARSE's product of a CSR matrix with a vector of ones,
which PyTorch calls. That product can only add. Its matrix has 32-bit indices, and is built before
the timing. Every call gets the same 32-bit offsets.
"""

import warnings
from functools import partial

import reduction_lab_ops as ops
import torch
from gpu_timing import cold_microseconds, floor_microseconds

N = 2**26


def mixes() -> dict[str, torch.Tensor]:
    """The lengths of more segments than the input can hold."""
    small = torch.randint(65, (N // 16,), device="cuda")
    chances = torch.rand(N // 4, device="cuda").clamp(min=2**-18)
    return {
        "0 to 64": small,
        "0 to 2000": torch.randint(2001, (N // 512,), device="cuda"),
        "power law": (1 / chances).long(),
        "one giant": small.index_fill(0, small.new_tensor([1000]), N // 2),
    }


def offsets_of(lengths: torch.Tensor) -> torch.Tensor:
    ends = lengths.cumsum(0)
    return torch.cat([ends.new_zeros(1), ends[ends < N], ends.new_tensor([N])]).int()


def product_with_ones(x: torch.Tensor, offsets: torch.Tensor) -> partial[torch.Tensor]:
    lengths = offsets.diff()
    columns = torch.arange(N, device="cuda").int() - offsets[:-1].repeat_interleave(lengths)
    ones = x.new_ones(int(lengths.max()))
    matrix = torch.sparse_csr_tensor(offsets, columns, x, (len(lengths), len(ones)))
    return partial(torch.mv, matrix, ones)


def time_segments(x: torch.Tensor, mix: str, offsets: torch.Tensor) -> None:
    floor = floor_microseconds(x.nbytes + offsets.nbytes, len(offsets) * x.itemsize)
    for name in ("sum", "max"):
        ours = partial(getattr(ops, f"segment_{name}"), x, offsets)
        peers = [partial(torch.segment_reduce, x, name, offsets=offsets, unsafe=True)]
        if name == "sum":
            peers.append(product_with_ones(x, offsets))
        for peer in peers:
            torch.testing.assert_close(ours(), peer(), rtol=0, atol=0)
        times = cold_microseconds(ours, partial(ours, check_offsets=False), *peers)
        cells = "".join(f"{time:10.1f}" for time in (floor, *times))
        print(f"{mix:10}{name:4}{cells:50}{min(times[2:]) / times[0]:10.2f}")


def main() -> None:
    warnings.filterwarnings("ignore", "Sparse")
    torch.manual_seed(0)
    x = torch.randint(-3, 4, (N,), device="cuda").float()  # its sums are exact in any order
    heads = ("floor", "ours", "unchecked", "PyTorch", "cuSPARSE", "speedup")
    print(f"{'µs':14}" + "".join(f"{head:>10}" for head in heads))
    for mix, lengths in mixes().items():
        time_segments(x, mix, offsets_of(lengths))

    print(
        f"\n{'µs':14}" + "".join(f"{head:>10}" for head in ("floor", "ours", "one row", "PyTorch"))
    )
    for power in (20, 23, 26):
        part = x[: 2**power]
        calls = partial(ops.sum, part), partial(ops.sum, part[None], 1), part.sum
        times = floor_microseconds(part.nbytes, 0), *cold_microseconds(*calls)
        print(f"{f'sum of 2^{power}':14}" + "".join(f"{time:10.1f}" for time in times))


if __name__ == "__main__":
    main()
