"""Cold times of PyTorch calls on the GPU, and the floor under them.

docs/method.md describes the protocol `cold`, which this follows.
"""

import functools
import statistics
import time
from collections.abc import Callable

import torch
import triton
import triton.language as tl

SAMPLES = 9
TIMES_L2 = 4
CYCLES_PER_SECOND = 2e9  # about a GPU's highest clock
FLOOR_BLOCKS = (1024, 2048, 8192)  # in words of 4 bytes


@triton.jit(do_not_specialize=["share"])
def _move(source, target, read, written, share: tl.int64, BLOCK: tl.constexpr):
    """Each program reads one block or writes one. `share` of every 2^32 programs write."""
    program = tl.program_id(0).to(tl.int64)
    before = program * share >> 32
    within = tl.arange(0, BLOCK)
    if ((program + 1) * share >> 32) > before:
        places = before * BLOCK + within
        tl.store(target + places, within, mask=places < written)
    else:
        places = (program - before) * BLOCK + within
        words = tl.load(source + places, mask=places < read, other=0)
        tl.store(target + within, words, mask=words == -1)  # never, but the loads must stay


def _moving(read_bytes: int, written_bytes: int) -> list[Callable[[], object]]:
    # Triton loads 16 bytes at a time only if it knows that the counts are multiples of 16.
    read, written = (triton.cdiv(count, 64) * 16 for count in (read_bytes, written_bytes))
    source = torch.randint(2**31 - 1, (read,), dtype=torch.int32, device="cuda")
    target = source.new_empty(max(written, *FLOOR_BLOCKS))

    def move(block: int) -> None:
        writers = triton.cdiv(written, block)
        programs = triton.cdiv(read, block) + writers
        share = triton.cdiv(writers << 32, programs)
        _move[(programs,)](source, target, read, written, share, BLOCK=block, num_warps=8)

    return [functools.partial(move, block) for block in FLOOR_BLOCKS]


@functools.cache
def _eviction() -> Callable[[], object]:
    return _moving(TIMES_L2 * torch.cuda.get_device_properties().L2_cache_size, 0)[-1]


def _sample(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    on_the_host = time.perf_counter() - began
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    _eviction()()
    torch.cuda._sleep(int((2 * on_the_host + 1e-4) * CYCLES_PER_SECOND))
    start.record()
    call()
    stop.record()
    stop.synchronize()
    return 1000 * start.elapsed_time(stop)


def cold_microseconds(*calls: Callable[[], object]) -> list[float]:
    """The median time of each call. They take turns, so that any drift affects them alike."""
    for call in calls:
        call()
    rounds = [[_sample(call) for call in calls] for _ in range(SAMPLES)]
    return [statistics.median(samples) for samples in zip(*rounds, strict=True)]


def floor_microseconds(read_bytes: int, written_bytes: int) -> float:
    """The cold time of the fastest of a few kernels that only read and write that many bytes."""
    return min(cold_microseconds(*_moving(read_bytes, written_bytes)))
