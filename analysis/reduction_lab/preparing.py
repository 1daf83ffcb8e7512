"""Getting a card ready: its toolchain, its build, and the set-up that a run records."""

import os
import re
from pathlib import Path

from reduction_lab import build, telemetry
from reduction_lab.device import Device
from reduction_lab.errors import progress
from reduction_lab.manifest import Setup
from reduction_lab.planning import StudyPlan
from reduction_lab.toolchain import Toolchain, find_toolchain, newest_cccl

SEED = 2007


def build_for(
    device: Device, plans: list[StudyPlan], card: str, processes: int
) -> tuple[Toolchain, build.Build, Setup]:
    toolchain = find_toolchain(device.driver_cuda, device.architecture)
    newest = newest_cccl()
    modules = list(dict.fromkeys(module for plan in plans for module in plan.modules()))
    progress(f"{device.slug}: building {len(modules)} kernel modules for sm_{device.architecture}")
    built = build.build(toolchain, device.architecture, modules, newest)
    versions = {"toolkit": _toolkit_cub(toolchain), "newest": newest and _cub_version(newest)}
    setup = Setup(
        card=card,
        driver=driver_of(device),
        toolkit=toolchain.version,
        cub={origin: version for origin, version in versions.items() if version},
        flags=" ".join(
            filter(None, [build.describe_flags(device.architecture), *map(_added, FLAG_VARIABLES)])
        ),
        seed=SEED,
        processes=processes,
    )
    return toolchain, built, setup


def driver_of(device: Device) -> str:
    cuda = "CUDA {}.{}".format(*device.driver_cuda)
    return f"{version} ({cuda})" if (version := telemetry.driver_version()) else cuda


FLAG_VARIABLES = ("CUDAFLAGS", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")


def _added(variable: str) -> str:
    """Flags from the environment, with any path cut down to its last part."""
    return re.sub(r"/\S*/", "", os.environ.get(variable, ""))


def _cub_version(include: Path) -> str:
    header = include / "cub/version.cuh"
    found = header.is_file() and re.search(r"#define CUB_VERSION (\d+)", header.read_text())
    if not found:
        return ""
    version = int(found[1])
    return f"{version // 100000}.{version // 100 % 1000}.{version % 100}"


def _toolkit_cub(toolchain: Toolchain) -> str:
    root = toolchain.nvcc.resolve().parents[1]
    patterns = ("include", "include/cccl", "targets/*/include", "targets/*/include/cccl")
    folders = (folder for pattern in patterns for folder in root.glob(pattern))
    return next(filter(None, map(_cub_version, folders)), "")
