"""Writes the CUDA files for the table of operations into a folder, and prints their names."""

import runpy
import sys
from pathlib import Path

TABLE = Path(__file__).parents[1] / "reduction_lab_ops/_operations.py"
FLOATS = {"float16": "__half", "bfloat16": "__nv_bfloat16", "float32": "float", "float64": "double"}
KERNELS_IN_A_FILE = 4  # many files keep every core busy, but each reads the headers again
FILE = """#include "enqueue.cuh"
namespace ops {{
[[maybe_unused]] static const bool kRegistered = [] {{
{}
  return true;
}}();
}}
"""


def registration(reducer: str, element: str) -> str:
    adapted = f"OfBools<{reducer}>" if element == "bool" else reducer
    cpp = FLOATS.get(element, "std::uint8_t" if element == "bool" else f"std::{element}_t")
    return f'  {{ using T = {cpp}; kernels()[{{"{reducer}", "{element}"}}] = enqueue<{adapted}>; }}'


def main() -> None:
    operations = runpy.run_path(str(TABLE))["OPERATIONS"].values()
    lines = list(dict.fromkeys(registration(o.reducer, t) for o in operations for t in o.inputs))
    for first in range(0, len(lines), KERNELS_IN_A_FILE):
        file = Path(sys.argv[1], f"kernels_{first}.cu")
        text = FILE.format("\n".join(lines[first : first + KERNELS_IN_A_FILE]))
        if not file.exists() or file.read_text() != text:
            file.write_text(text)
        print(file, end=";")


if __name__ == "__main__":
    main()
