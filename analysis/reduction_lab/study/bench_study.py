"""The study that `bench` measures: the user's files beside the peers."""

import dataclasses
import keyword
import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from reduction_lab.core.files import write_atomically
from reduction_lab.study import kernel_files, own_files, study_files, tasks
from reduction_lab.study.schema import Study

NAME = "bench"
FLOOR = "read_floor"
PEERS = {"cub": "CUB", "tuned": "our library", "torch": "PyTorch", FLOOR: "read floor"}
RUNGS = [f"reduce{step}" for step in range(10)]
FIRST_FILLING_RUNG = 6


@dataclasses.dataclass(frozen=True)
class Setting:
    task: str
    dtype: str
    sizes: list[int]
    length: int | str | None
    """A row's, or how the segments' are drawn."""


def stage(folder: Path, files: Iterable[Path]) -> dict[str, Path]:
    """Makes each file a kernel in `folder`, which holds no others. Gives them by name."""
    known = {n: p for n, p in kernel_files.by_name().items() if not p.is_relative_to(folder)}
    named: dict[str, Path] = {}
    made = set()
    for file in {file.resolve(): file for file in files}.values():
        text = own_files.as_kernel(file, keep_lines=True)
        name = _free_name(file.stem, {*known, *named})
        named[name] = file
        made.add(copy := folder / "kernels" / f"{name}{file.suffix.lower()}")
        if own_files.is_python(file):  # in place, for what it imports or opens beside itself
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            copy.symlink_to(file.resolve())
        elif not copy.exists() or copy.read_bytes() != text.encode():
            write_atomically(copy, text)
    for earlier in {*folder.glob("kernels/*.*")} - made:
        earlier.unlink()
    return named


def _free_name(stem: str, taken: Container[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", stem.lower()).strip("_")[:40]
    # An ending such as _rows would make it stand for another kernel.
    stands_in = any(name.endswith(f"_{kind}") for kind, _ in tasks.TASKS.values())
    name += "_file" * (stands_in and name.rpartition("_")[0] in taken)
    while name in taken or not name[:1].isalpha() or keyword.iskeyword(name):
        name = f"my_{name}"
    return name


def write(folder: Path, own: list[str], setting: Setting, torch: bool, newest_cub: bool) -> None:
    """The first group of cases is the user's."""
    task, dtype = setting.task, setting.dtype
    one_type = {"defines": {"ONLY_TYPES": f"Only{'Signed' * (dtype == 'i32')}{dtype.title()}"}}
    # CUB's call for rows of one length is newer than most toolkits.
    cccl = "newest" if task == "rows" and newest_cub else "toolkit"
    groups: list[dict[str, Any]] = [
        {"kernel": own, "counters": True},
        {"kernel": "cub", "cccl": cccl, **one_type},
        {"kernel": "tuned", **one_type},
        *[{"kernel": "torch"}] * torch,
        {"kernel": FLOOR, **one_type},
    ]
    if task == "sum" and dtype in ("f32", "i32"):
        groups += [
            {"kernel": RUNGS[:FIRST_FILLING_RUNG], "block": 256},
            {"kernel": RUNGS[FIRST_FILLING_RUNG:], "block": 256, "grid": "fill"},
        ]
    defaults: dict[str, Any] = {
        "task": task,
        "dtype": dtype,
        "n": setting.sizes,
        "protocol": "traced",
    }
    if setting.length is not None:
        defaults["length" if task == "rows" else "lengths"] = setting.length
    study = {
        "title": ", ".join(own),
        "question": "How fast is it beside the peers?",
        "defaults": defaults,
        "cases": groups,
        "twin": {"kernel": FLOOR, "n": max(setting.sizes)},
        "figures": [{"name": "time", "question": "Which is fastest?"}],
        "tables": [
            {
                "name": "times",
                "caption": "Every case.",
                "columns": {"outcome": "outcome", "µs": "time", "GB/s": "gb_per_s", "note": "note"},
            }
        ],
    }
    text = study_files.as_yaml(Study.model_validate(study))
    write_atomically(folder / f"experiments/studies/{NAME}.yaml", text)
