from collections.abc import Sequence

MAX_RANK: int

class Reduction:
    def __init__(
        self, reducer: str, element: str, shape: Sequence[int], axes: Sequence[int]
    ) -> None: ...
    def enqueue(
        self, input: int, strides: Sequence[int], first: int, second: int, widened: bool,
        correction: float, device: int, stream: int, /,
    ) -> None: ...  # fmt: skip

def keep_with_graph(stream: int, kept: object, /) -> None: ...
