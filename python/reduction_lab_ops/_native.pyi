from collections.abc import Sequence

MAX_RANK: int

class _Planned:
    def __init__(
        self, name: str, element: str, shape: Sequence[int], axes: Sequence[int], converted: bool, /
    ) -> None: ...

class Reduction(_Planned):
    def enqueue(
        self, input: int, strides: Sequence[int], first: int, second: int, statistics: int,
        correction: float, device: int, stream: int, /,
    ) -> None: ...  # fmt: skip

class Gradient(_Planned):
    def enqueue(
        self, input: int, strides: Sequence[int], statistics: int, first: int, first_step: int,
        second: int, second_step: int, output: int, output_strides: Sequence[int], device: int,
        stream: int, /,
    ) -> None: ...  # fmt: skip

class Segments:
    def __init__(self, name: str, element: str, are_wide: bool, converted: bool, /) -> None: ...
    def enqueue(
        self, input: int, n: int, offsets: int, segments: int, output: int, scratch: int,
        checks: bool, device: int, stream: int, /,
    ) -> bool: ...  # fmt: skip

def segment_scratch_bytes(n: int, /) -> int: ...
def keep_with_graph(stream: int, kept: object, /) -> None: ...
