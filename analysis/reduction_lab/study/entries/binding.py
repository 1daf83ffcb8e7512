"""How the driver calls a user's function for one task. Its cases.hpp reads this."""

import dataclasses
from typing import Any

from reduction_lab.study.quantities import DTYPE_BYTES
from reduction_lab.study.tasks import KINDS


class Mismatch(Exception):
    """The signature does not fit the task. The message says how."""


@dataclasses.dataclass(frozen=True)
class Binding:
    arguments: tuple[str, ...]
    result: str
    returns_result: bool = False
    destroys_input: bool = False
    narrow_sizes: bool = False
    multiple: int = 1
    python: dict[str, Any] | None = None


def is_float(dtype: str) -> bool:
    return "f" in dtype


def plain_result(op: str, dtype: str) -> str:
    """The element's type, but a sum of 8 or 16 bits is taken in 32."""
    if op != "sum" or DTYPE_BYTES[dtype] > 2:
        return dtype
    return "f32" if is_float(dtype) else "i32"


def usual_call(task: str) -> str:
    """As the manual writes it."""
    words = {"n": "N", "results": task}
    return f"solve({', '.join(words.get(role, role) for role in KINDS[task].parameters)})"
