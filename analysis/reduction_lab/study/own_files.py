"""A file that a user already has, as a kernel's file."""

import ast
import json
import re
from pathlib import Path

from reduction_lab.core.errors import LabError, at
from reduction_lab.core.files import decode
from reduction_lab.study.kernel_files import TOKEN

MOST_BYTES = 1_000_000
LOCAL_INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"', re.MULTILINE)
ADAPTER = ('#include "harness/solve.cuh"', "REDUCTION_LAB_SOLVE(solve)")


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def as_kernel(path: Path, keep_lines: bool = False) -> str:
    """With `keep_lines`, a compiler's messages name the user's own file and lines."""
    with at(str(path)):
        if not path.is_file():
            raise LabError("there is no such file")
        if path.suffix.lower() not in (".cu", ".py"):
            raise LabError("a kernel's file ends in .cu or .py")
        if path.stat().st_size > MOST_BYTES:
            raise LabError(f"it is larger than the limit of {MOST_BYTES} bytes")
        text = re.sub(r"\r\n?", "\n", decode(path.read_bytes()))
        return _python(text) if is_python(path) else _cuda(text, path, keep_lines)


def _python(text: str) -> str:
    try:
        ast.parse(text)
    except SyntaxError as error:
        raise LabError(f"line {error.lineno}: " * bool(error.lineno) + error.msg) from None
    if not re.search(r"\b(solve|custom_kernel)\b", text):
        raise LabError("it has neither solve(input, output, N) nor custom_kernel(data)")
    return text


def _cuda(text: str, path: Path, keep_lines: bool) -> str:
    def from_anywhere(include: re.Match[str]) -> str:
        header = (path.parent / include[2]).resolve()
        return f'{include[1]}"{header}"' if header.is_file() else include[0]

    words = set(TOKEN.findall(text))
    text = LOCAL_INCLUDE.sub(from_anywhere, text).rstrip()
    if keep_lines:
        text = f"#line 1 {json.dumps(str(path), ensure_ascii=False)}\n{text}"
    if words & {"REDUCTION_LAB_KERNEL", "REDUCTION_LAB_SOLVE"}:
        return f"{text}\n"
    if "solve" not in words:
        raise LabError(
            'it has neither extern "C" void solve(const float* input, float* output, int N) '
            "nor a REDUCTION_LAB_KERNEL line"
        )
    return "\n\n".join([ADAPTER[0], text, ADAPTER[1]]) + "\n"


def is_foreign(kernel_text: str, path: Path) -> bool:
    """Whether it may use any stream, or synchronise."""
    return is_python(path) or "REDUCTION_LAB_SOLVE" in kernel_text
