"""Prints what a kernel's file depends on in this Python, without running any of it.

    python imports.py FILE

An installed package is told by its folder and its date. The user's own modules are read whole.
"""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path


def imported_names(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def files_of(name: str) -> list[Path]:
    spec = importlib.util.find_spec(name)
    if spec is None:
        return []
    folders = [Path(folder) for folder in spec.submodule_search_locations or []]
    top = [Path(spec.origin)] if spec.has_location and spec.origin else []
    if any(map(is_installed, [*top, *folders])):
        return [*top, *(file for folder in folders for file in folder.glob("version.py"))]
    return sorted({*top, *(file for folder in folders for file in folder.rglob("*.py"))})


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def main() -> None:
    kernel = Path(sys.argv[1])
    sys.path[:] = [*sys.path[1:], str(kernel.parent)]  # as host.py has it
    print(sys.executable, sys.version)
    pending = ["torch", *imported_names(kernel)]  # PyTorch is the default framework
    seen = {"__main__", *sys.stdlib_module_names}
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        for file in files_of(name):
            date = file.stat().st_mtime_ns if is_installed(file) else ""
            print(file, date, hashlib.sha256(file.read_bytes()).hexdigest())
            if not is_installed(file):
                pending += imported_names(file)


if __name__ == "__main__":
    main()
