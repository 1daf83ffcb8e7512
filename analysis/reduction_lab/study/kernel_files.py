"""The kernels' files, and telling whether code has changed."""

import functools
import io
import itertools
import os
import re
from collections.abc import Container
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.files import digest
from reduction_lab.study import cpp_tokens
from reduction_lab.study.entries.binding import LAUNCH_PARAMS
from reduction_lab.study.tasks import TASKS, WHOLE

PEER_LIBRARIES = ("cub", "thrust", "torch")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
HASH_PREFIX = "t-"


def by_name() -> dict[str, Path]:
    """A kernel's name is its file's stem, in any folder."""
    return locations.find("kernels", ".cu", ".py", deep=True)


def in_cuda() -> list[str]:
    return [name for name, path in by_name().items() if path.suffix == ".cu"]


def is_peer(path: Path) -> bool:
    """Whether the kernel only calls someone else's library."""
    return path.parent.name == "baselines" and path.stem.partition("_")[0] in PEER_LIBRARIES


def for_task(kernel: str, task: str, files: Container[str]) -> str:
    """cub_rows stands for cub when the task is rows, so that each is compiled apart."""
    own = f"{kernel}_{TASKS[task].kind}"
    return own if own in files and TASKS[task].kind != WHOLE else kernel


def include_folders() -> list[Path]:
    """The user's own headers and tuning table come before the shipped ones."""
    own = [root / folder for root in locations.roots() for folder in ("kernels", "kernels/include")]
    return [*own, locations.PROJECT / "experiments"]


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def opening_comment(path: Path) -> str:
    mark = "# " if path.suffix == ".py" else "//"
    comment = itertools.takewhile(lambda line: line.startswith(mark), text_of(path).splitlines())
    return " ".join(line[2:].strip() for line in comment)


def idea(path: Path) -> str:
    """The first sentence of that."""
    return re.split(r"(?<=\.) ", opening_comment(path))[0]


def locate(relative: str) -> Path | None:
    """A kernel is found even if it has moved to another folder."""
    paths = (root / relative for root in locations.roots())
    found = next((path for path in paths if path.is_file()), None)
    is_kernel = relative.startswith("kernels/") and relative.endswith((".cu", ".py"))
    return by_name().get(Path(relative).stem) if is_kernel and not found else found


def code_hash(path: Path, content: bytes | None = None) -> str:
    """Blind to C++'s comments and layout, which cannot change a measurement."""
    read = io.BytesIO(path.read_bytes() if content is None else content)
    text = io.TextIOWrapper(read, encoding="utf-8-sig", errors="replace").read()
    return digest(text) if path.suffix == ".py" else _hash_of_tokens(text)


@functools.cache
def _hash_of_tokens(text: str) -> str:
    return HASH_PREFIX + digest(" ".join(cpp_tokens.significant(text)))


@functools.cache
def _hash_without_prefix(text: str) -> str:
    """As runs stored by the first two releases hold it. It took operators a character at a time."""
    tokens = re.findall(r'(?s)//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*"|\w+|\S)', text)
    return digest(" ".join(filter(None, tokens)))


def changed_since(hashes: dict[str, str]) -> list[str]:
    """Older runs have the bare name of a file outside the project, which cannot be found again."""

    def is_same(path: Path | None, recorded: str) -> bool:
        if path is None:
            return False
        return recorded == code_hash(path) or recorded == _hash_without_prefix(text_of(path))

    known = (name for name in hashes if "/" in name or locate(name))
    return [name for name in known if not is_same(locate(name), hashes[name])]


def with_headers(source: Path) -> list[Path]:
    """The file, and every header of ours or of the user's that it includes."""
    files, folders = [source], include_folders()
    for file in files:
        names = INCLUDE.findall(text_of(file))
        places = [f"{folder}/{name}" for folder in (file.parent, *folders) for name in names]
        places += (name for name in names if name.startswith("/"))
        found = {os.path.realpath(place) for place in filter(os.path.isfile, places)}
        files += map(Path, sorted(found.difference(map(str, files))))
    return files


def knobs(kernel: Path) -> tuple[dict[str, str], set[str]]:
    """The parameters that a kernel reads, each with the call that does, and its identifiers."""
    if kernel.suffix == ".py":
        return {"entry": "word_parameter"} | dict.fromkeys(LAUNCH_PARAMS, "parameter"), set()
    return _knobs_in("".join(map(text_of, with_headers(kernel))))


@functools.cache
def _knobs_in(text: str) -> tuple[dict[str, str], set[str]]:
    calls = re.findall(r'((?:real_|word_)?parameter)\(\s*"(\w+)"', text)
    return {name: call for call, name in calls}, set(re.findall(r"\w+", text))


def takes_stages(kernel: Path) -> bool:
    """Whether it launches `staged<...>`, itself or through a helper that does."""
    through = r"\b(staged\s*<|first_launch_for\b|plan_work\b)"
    return bool(re.search(through, " ".join(cpp_tokens.significant(text_of(kernel)))))
