"""The kernel files, and everything that their compiled code depends on."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from reduction_lab import locations
from reduction_lab.files import digest

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*"|\w+|\S)', re.DOTALL)
INCLUDE_FOLDERS = ("kernels", "kernels/include")
HARNESS = ("experiments/harness/*", "cmake/harness.cmake", "cmake/modules.cmake")


def kernel_files() -> dict[str, Path]:
    return locations.find("kernels/*.cu")


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def idea(path: Path) -> str:
    """The first sentence of a kernel's opening comment."""
    comment = itertools.takewhile(lambda line: line.startswith("//"), text_of(path).splitlines())
    return re.split(r"(?<=\.) ", " ".join(line[2:].strip() for line in comment))[0]


def locate(relative: str) -> Path | None:
    paths = (root / relative for root in locations.roots())
    return next((path for path in paths if path.is_file()), None)


def files_of(kernels: Iterable[str]) -> dict[str, Path]:
    """The kernels' files and the project headers that they reach, by path within the project."""
    found: dict[str, Path] = {}
    waiting = [f"kernels/{kernel}.cu" for kernel in kernels]
    while waiting:
        relative = waiting.pop()
        if relative not in found and (path := locate(relative)):
            found[relative] = path
            folders = {*INCLUDE_FOLDERS, str(Path(relative).parent)}
            names = [name for name in INCLUDE.findall(text_of(path)) if not name.startswith("/")]
            waiting += [
                f"{folder}/{name}" for name in names for folder in folders if ".." not in name
            ]
    return dict(sorted(found.items()))


def code_hash(path: Path) -> str:
    """Blind to comments and layout, which cannot change a measurement."""
    return digest(" ".join(filter(None, TOKEN.findall(text_of(path)))))


def source_hashes(kernels: Iterable[str]) -> dict[str, str]:
    harness = {
        str(path.relative_to(locations.PROJECT)): path
        for pattern in HARNESS
        for path in locations.PROJECT.glob(pattern)
        if path.suffix in (".cpp", ".hpp", ".cu", ".cuh", ".cmake")
    }
    return {name: code_hash(path) for name, path in sorted((files_of(kernels) | harness).items())}


def changed_since(hashes: dict[str, str]) -> list[str]:
    return [
        name
        for name, recorded in hashes.items()
        if not (path := locate(name)) or code_hash(path) != recorded
    ]


def knobs(kernel: str) -> tuple[set[str], set[str]]:
    """The run-time parameters that a kernel reads, and the identifiers in its sources."""
    text = "".join(map(text_of, files_of([kernel]).values()))
    return set(re.findall(r'parameter\(\s*"(\w+)"', text)), set(re.findall(r"\w+", text))
