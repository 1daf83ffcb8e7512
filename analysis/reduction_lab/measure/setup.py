"""The set-up that a run records: everything but the sources that can change a time."""

import os
import re
from pathlib import Path

from reduction_lab.core import privacy
from reduction_lab.core.device import Device
from reduction_lab.core.files import digest
from reduction_lab.machine import telemetry
from reduction_lab.machine.toolchain import find_toolchain, newest_cccl
from reduction_lab.measure.compiling import Build
from reduction_lab.store.manifest import Setup

SEED = 2007
WITHOUT_A_CARD = 90
# All but those that only choose the card, which the set-up names, or place the compiler's cache.
AT_RUN_TIME = re.compile(
    r"(?!CUDA_(VISIBLE_DEVICES|DEVICE_ORDER|CACHE_PATH)$)(CUDA|CUBLAS|CUBLASLT|CUDNN|CUPTI)_\w+"
    r"|NVIDIA_TF32_OVERRIDE|LD_PRELOAD|LD_LIBRARY_PATH"
)


def build_for(device: Device | None) -> Build:
    architecture = device.architecture if device else WITHOUT_A_CARD
    toolchain = find_toolchain(device.driver_cuda if device else None, architecture)
    return Build(toolchain, architecture, newest_cccl())


def build_for_architecture(name: str) -> Build:
    """`sm_100` gives machine code. `compute_75` gives only PTX, which a newer card can run too."""
    kind, _, number = name.partition("_")
    toolchain = find_toolchain(None, int(number))
    return Build(toolchain, int(number), newest_cccl(), ptx_only=kind == "compute")


def describe(device: Device, build: Build, card: str, processes: int, scope: str = "") -> Setup:
    cuda = "CUDA {}.{}".format(*device.driver_cuda)
    cubs = (include / part for include in build.toolkit_includes for part in ("", "cccl"))
    versions = {
        "toolkit": next(filter(None, map(_cub_version, cubs)), ""),
        "newest": build.newest_cccl and _cub_version(build.newest_cccl),
    }
    at_run_time = {k: v for k, v in sorted(os.environ.items()) if v and AT_RUN_TIME.fullmatch(k)}
    variables = build.variables | at_run_time
    return Setup(
        card=card,
        driver=f"{version} ({cuda})" if (version := telemetry.driver_version()) else cuda,
        toolkit=build.toolchain.version,
        host_compiler=build.toolchain.host_version,
        cub={origin: version for origin, version in versions.items() if version},
        flags=build.flags,
        environment={name: _recorded(name, value) for name, value in variables.items()},
        environment_hash=digest(ascii(variables)),
        limits=telemetry.limits(device.uuid),
        seed=SEED,
        processes=processes,
        scope=scope,
    )


def _recorded(name: str, value: str) -> str:
    is_a_place = re.search("PATH|PRELOAD|DIR|FILE|HOME|ROOT", name)
    return privacy.HIDDEN if is_a_place else privacy.flags_without_paths(value)


def _cub_version(include: Path) -> str:
    header = include / "cub/version.cuh"
    found = header.is_file() and re.search(r"#define CUB_VERSION (\d+)", header.read_text())
    if not found:
        return ""
    version = int(found[1])
    return f"{version // 100000}.{version // 100 % 1000}.{version % 100}"
