"""The tasks, as study files name them. experiments/harness/tasks/ has their inputs and checks."""

from typing import Any

from reduction_lab.core.errors import LabError

WHOLE = "whole"
# The harness's task for each, and the operation where the task implies one.
TASKS = {
    "sum": (WHOLE, "sum"), "min": (WHOLE, "min"), "max": (WHOLE, "max"),
    "argmin": ("arg", "min"), "argmax": ("arg", "max"), "dot": ("dot", "sum"),
    "rows": ("rows", None), "segments": ("segments", None),
}  # fmt: skip
AXES = ("task", "length", "lengths")
LAYOUTS = ("uniform", "power", "giant")
MOST_IN_SEGMENTS = 2**31 - 2


def arrays(task: Any) -> int:
    return 2 if task == "dot" else 1


def settled(task: str | None, op: str, n: int, length: Any, lengths: Any) -> dict[str, Any]:
    """A case's `op`, and those of AXES that it has. Sum, min and max are told by `op` alone."""
    kind, implied = TASKS[task or op]
    if (kind == "rows") != (length is not None):
        raise LabError("'length' goes with the task 'rows', and that task needs one")
    if lengths is not None and kind != "segments":
        raise LabError("'lengths' goes with the task 'segments'")
    if kind == "rows" and not (isinstance(length, int) and 0 <= length <= n):
        raise LabError(f"a row's length must be from 0 to n, which is {n}, not '{length}'")
    if kind == "segments" and n > MOST_IN_SEGMENTS:
        raise LabError(f"offsets have 32 bits, so the limit for n is {MOST_IN_SEGMENTS}")
    return {
        "op": implied or op,
        "task": None if kind == WHOLE else task,
        "length": length,
        "lengths": (lengths or LAYOUTS[0]) if kind == "segments" else None,
    }
