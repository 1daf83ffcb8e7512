"""Writes the CUDA files for the table of operations into a folder, and prints their names."""

import runpy
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TABLE = runpy.run_path(str(Path(__file__).parents[1] / "reduction_lab_ops/_operations.py"))
TYPES = {
    "float16": "__half", "bfloat16": "__nv_bfloat16", "float32": "float", "float64": "double",
    "bool": "bool",
}  # fmt: skip
TEMPLATES_IN_A_FILE = 4  # many files keep every core busy, but each reads the headers again
FILE = """#include "enqueue.cuh"
#include "gradient.cuh"
namespace ops {{
[[maybe_unused]] static const bool kRegistered = [] {{
{}
  return true;
}}();
}}
"""


class Kernel(NamedTuple):
    call: str
    name: str
    element: str
    argument: str
    """The reducer, or the formula of a gradient."""

    def template(self) -> tuple[str, str, str]:
        """Kernels with the same one are compiled once, if they are in the same file."""
        reducer = (
            ""
            if self.call == "GradientCall"
            else self.argument.rpartition(">::")[0] or self.argument
        )
        width = "".join(filter(str.isdigit, self.element)) or "8"
        return self.call, reducer, width if "Bits<T>" in self.argument else self.element

    def registration(self) -> str:
        function = "enqueue_gradient<T>" if self.call == "GradientCall" else "enqueue"
        return (
            f'  kernels<{self.call}>()[{{"{self.name}", "{self.element}"}}] = '
            f"[](const {self.call}& call) {{\n"
            f"    using T [[maybe_unused]] = {TYPES.get(self.element, f'std::{self.element}_t')};\n"
            f"    return {function}(call, {self.argument});\n  }};"
        )


def kernels() -> Iterator[Kernel]:
    for name, operation in TABLE["OPERATIONS"].items():
        for elements, reducer in operation.reducers.items():
            for element in elements:
                yield Kernel("Call", name, element, reducer)
                if operation.has_segments and element in TABLE["SEGMENT_TYPES"]:
                    yield Kernel("SegmentCall", name, element, reducer)
        for element in TABLE["FLOATS"]:
            if operation.formula:
                yield Kernel("GradientCall", name, element, f"Formula::{operation.formula}")
            if operation.for_training:
                yield Kernel("Call", f"{name} for training", element, operation.for_training)


def main() -> None:
    by_template = defaultdict(list)
    for kernel in kernels():
        by_template[kernel.template()].append(kernel.registration())
    groups = ["\n".join(registrations) for registrations in by_template.values()]
    for first in range(0, len(groups), TEMPLATES_IN_A_FILE):
        file = Path(sys.argv[1], f"kernels_{first}.cu")
        text = FILE.format("\n".join(groups[first : first + TEMPLATES_IN_A_FILE]))
        if not file.exists() or file.read_text() != text:
            file.write_text(text)
        print(file, end=";")


if __name__ == "__main__":
    main()
