"""Building the driver and the kernel modules with CMake."""

import dataclasses
import json
import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

import filelock

from reduction_lab import locations, sources
from reduction_lab.errors import LabError
from reduction_lab.files import digest, write_atomically
from reduction_lab.planning import Module
from reduction_lab.toolchain import Toolchain


@dataclasses.dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def driver(self) -> Path:
        return self.folder / "driver"

    def module(self, module: Module) -> Path:
        return self.folder / "modules" / f"{module.name}.so"


def describe_flags(architecture: int) -> str:
    return f"-O3 -DNDEBUG -std=c++17 -lineinfo -arch=sm_{architecture}"


def build(
    toolchain: Toolchain,
    architecture: int,
    modules: Iterable[Module],
    newest_cccl: Path | None = None,
    targets: Iterable[str] = ("driver",),
    options: Iterable[str] = (),
) -> Build:
    """Brings the modules up to date. One that wants a CCCL that cannot be had is left out."""
    settings = [
        f"-S{locations.PROJECT}",
        f"-DCMAKE_CUDA_ARCHITECTURES={architecture}-real",
        *toolchain.cmake_options,
        *options,
    ]
    folder = locations.build_folder() / f"sm_{architecture}-{digest(str(settings))[:6]}"
    folder.mkdir(parents=True, exist_ok=True)
    listing = folder / "modules.jsonl"
    # Kernels for every element type take longest, so they start first.
    ordered = sorted(dict.fromkeys(modules), key=lambda module: not _for_every_type(module))
    entries = [entry for module in ordered if (entry := _entry(module, newest_cccl))]
    with filelock.FileLock(folder / "lock"):
        text = "".join(json.dumps(entry) + "\n" for entry in entries)
        configured = folder / "configured"
        if not configured.exists() or listing.read_text() != text:
            configured.unlink(missing_ok=True)
            write_atomically(listing, text)
            _run(toolchain, f"-B{folder}", *settings, f"-DREDUCTION_LAB_MODULES={listing}")
            configured.touch()
        names = [*targets, *(f"module_{entry['name']}" for entry in entries)]
        cores = str(len(os.sched_getaffinity(0)))
        _run(toolchain, "--build", str(folder), "--parallel", cores, "--target", *names)
    return Build(folder)


def _for_every_type(module: Module) -> bool:
    return "AllTypes" in sources.text_of(sources.kernel_files()[module.kernel])


def _entry(module: Module, newest_cccl: Path | None) -> dict[str, object] | None:
    # The user's own headers and tuning table come before the shipped ones.
    includes = [locations.workspace() / folder for folder in sources.INCLUDE_FOLDERS]
    if module.newest_cccl:
        if not newest_cccl:
            return None
        includes.append(newest_cccl)
    return {
        "name": module.name,
        "source": str(sources.kernel_files()[module.kernel]),
        "options": [f"SHELL:{' '.join(module.options)}"] if module.options else [],
        "includes": [str(folder) for folder in includes if folder.is_dir()],
    }


def _run(toolchain: Toolchain, *arguments: str) -> None:
    done = subprocess.run(
        [toolchain.cmake, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        noise = re.compile(r"\[\d+/\d+\]|-- |ninja: |FAILED: |.* -o \S+\.o\b")
        said = [line for line in done.stdout.splitlines() if not noise.match(line)]
        raise LabError("The build failed:\n" + "\n".join(said[:80]).strip())
