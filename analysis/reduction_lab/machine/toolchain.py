"""The compilers and build tools: the machine's own where it has them, else pinned wheels."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from reduction_lab.core.errors import LabError, progress
from reduction_lab.machine import wheels

JSON_HEADER = "nlohmann/json.hpp"
OLDEST_CMAKE = (3, 24)
OLDEST_CUDA = 12
OLDEST_ARCHITECTURE_IN_WHEELS = 75
GET_CUDA_12 = (
    "install CUDA 12 (for example `conda create -n cuda12 -c conda-forge 'cuda-nvcc=12.*' "
    "cuda-cudart-dev cuda-cccl cuda-profiler-api cuda-cupti-dev cuda-cuobjdump cuda-nvdisasm`) "
    "and set CUDACXX to its nvcc"
)
GET_NEWER_CUDA = (
    "Set CUDACXX to a newer nvcc. With none in CUDACXX, PATH or CUDA_HOME, "
    "one is fetched to match a CUDA 13 driver."
)


@dataclass(frozen=True)
class Toolchain:
    nvcc: Path
    version: str
    cmake: Path
    cxx: Path
    host: Path
    """The C++ compiler that nvcc uses."""
    host_version: str
    cmake_options: tuple[str, ...]


def find_toolchain(driver_cuda: tuple[int, int] | None, architecture: int | None) -> Toolchain:
    """Tools that build for this driver and card. With neither, tools that only compile."""
    compiler = host_compiler()
    nvcc = local_nvcc() or nvcc_wheel(driver_cuda, architecture).install()
    version = check_nvcc(nvcc, driver_cuda, architecture)
    cmake = local_cmake() or wheels.CMAKE.install()
    ninja = on_path("ninja") or wheels.NINJA.install()
    host = _named_by("CUDAHOSTCXX") or compiler
    said = (_output(program, "--version").partition("\n")[0] for program in (compiler, host))
    settings: dict[str, str | Path] = {
        "CMAKE_MAKE_PROGRAM": ninja,
        "CMAKE_CXX_COMPILER": compiler,
        "CMAKE_CUDA_COMPILER": nvcc,
        "CMAKE_CUDA_HOST_COMPILER": host,
        "CMAKE_CUDA_RUNTIME_LIBRARY": "Shared",
    }
    if runtime := _runtime_folder(nvcc):
        # CMake gives no run path to the compiler's own library folders.
        settings["CMAKE_BUILD_RPATH"] = runtime
    if source := prepared_benchmark():
        settings["FETCHCONTENT_SOURCE_DIR_BENCHMARK"] = source
    if not find_header(JSON_HEADER):
        settings["JSON_INCLUDE"] = wheels.JSON.install()
    options = ("-GNinja", *(f"-D{name}={value}" for name, value in settings.items()))
    return Toolchain(nvcc, version, cmake, compiler, host, "; ".join(dict.fromkeys(said)), options)


def newest_cccl() -> Path | None:
    """The folder that holds cub/, thrust/ and cuda/ of the newest pinned release."""
    return chosen_cccl() or _optional(wheels.CCCL)


def find_tool(name: str, toolchain: Toolchain | None = None) -> Path | None:
    """One of ncu, compute-sanitizer, cuobjdump and nvdisasm, if it can be had."""
    found = local_tool(name, toolchain.nvcc if toolchain else None)
    if found or name not in wheels.DISASSEMBLERS:
        return found
    return _optional(wheels.DISASSEMBLERS[name])


def on_path(program: str | Path) -> Path | None:
    found = shutil.which(program)
    return Path(found).absolute() if found else None


def host_compiler() -> Path:
    found = _named_by("CXX") or on_path("g++") or on_path("c++") or on_path("clang++")
    if not found:
        raise LabError(
            "No C++ compiler: g++, c++ and clang++ are not on PATH. Install one "
            "(`apt install g++`, or `module load gcc` on a cluster), or name it in CXX."
        )
    return found


def local_nvcc() -> Path | None:
    home = os.environ.get("CUDA_HOME")
    in_home = on_path(Path(home, "bin", "nvcc")) if home else None
    return _named_by("CUDACXX") or on_path("nvcc") or in_home


def local_cmake() -> Path | None:
    cmake = on_path("cmake")
    version = re.search(r"version (\d+)\.(\d+)", _output(cmake, "--version")) if cmake else None
    return cmake if version and (int(version[1]), int(version[2])) >= OLDEST_CMAKE else None


def local_tool(name: str, nvcc: Path | None = None) -> Path | None:
    try:
        nvcc = nvcc or local_nvcc()
    except LabError:
        nvcc = None
    return on_path(name) or (on_path(nvcc.resolve().with_name(name)) if nvcc else None)


def find_header(header: str) -> str | None:
    """Where a library is installed, if it is."""
    for prefix in filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep)):
        if Path(prefix, "include", header).is_file():
            return prefix
    source = f"#if !__has_include(<{header}>)\n#error\n#endif\n".encode()
    command = [str(host_compiler()), "-E", "-x", "c++", "-"]
    found = subprocess.run(command, input=source, capture_output=True).returncode == 0
    return "installed" if found else None


def chosen_cccl() -> Path | None:
    chosen = os.environ.get("REDUCTION_LAB_CCCL")
    if chosen and not all(Path(chosen, part).is_dir() for part in ("cub", "thrust", "cuda")):
        raise LabError(
            f"REDUCTION_LAB_CCCL is '{chosen}', which does not hold cub/, thrust/ and cuda/. "
            "Name the include folder that does, or unset it."
        )
    return Path(chosen).resolve() if chosen else None


def prepared_benchmark() -> Path | None:
    source = wheels.wheelhouse() / "benchmark"
    return source if (source / "CMakeLists.txt").is_file() else None


def nvcc_wheel(driver_cuda: tuple[int, int] | None, architecture: int | None) -> wheels.Wheel:
    """The compiler to fetch for a machine that has none."""
    missing = "No nvcc in CUDACXX, PATH or CUDA_HOME, and the one that can be fetched is CUDA 13"
    if architecture and architecture < OLDEST_ARCHITECTURE_IN_WHEELS:
        raise LabError(f"{missing}, which has dropped sm_{architecture}. Instead, {GET_CUDA_12}.")
    wheel = wheels.compiler_for(driver_cuda)
    if not wheel:
        raise LabError(
            f"{missing}, which is newer than the driver. Update the driver, or {GET_CUDA_12}."
        )
    return wheel


def check_nvcc(nvcc: Path, driver_cuda: tuple[int, int] | None, architecture: int | None) -> str:
    """The version of an nvcc whose programs will run on this driver and card."""
    found = re.search(r"\bV((\d+)\.\d+\.\d+)", _output(nvcc, "--version"))
    if not found:
        raise LabError(f"{nvcc} does not report an nvcc version. Set CUDACXX to a working nvcc.")
    version, major = found[1], int(found[2])
    toolkit = f"CUDA {version} ({nvcc})"
    if major < OLDEST_CUDA:
        raise LabError(f"{toolkit} is too old: {OLDEST_CUDA} or later is needed. {GET_NEWER_CUDA}")
    # Machine code from any toolkit runs under every driver of the same major version.
    if driver_cuda and driver_cuda[0] < major:
        other_way = f", or {GET_CUDA_12}" if driver_cuda[0] == OLDEST_CUDA else ""
        raise LabError(
            f"The driver supports CUDA {driver_cuda[0]}.{driver_cuda[1]} and is older than the "
            f"toolkit, {toolkit}. Update the driver{other_way}."
        )
    known = [int(code) for code in re.findall(r"sm_(\d+)", _output(nvcc, "--list-gpu-code"))]
    if architecture and known and architecture not in known:
        if architecture > min(known):
            raise LabError(f"{toolkit} does not know sm_{architecture}. {GET_NEWER_CUDA}")
        remedy = f"Instead, {GET_CUDA_12}." if major > OLDEST_CUDA else "Use a newer card."
        raise LabError(f"{toolkit} has dropped sm_{architecture}. {remedy}")
    return version


def _runtime_folder(nvcc: Path) -> Path | None:
    root = nvcc.resolve().parents[1]
    folders = (root / name for name in ("lib64", "lib"))
    return next((folder for folder in folders if (folder / "libcudart.so").exists()), None)


def _named_by(variable: str) -> Path | None:
    name = os.environ.get(variable)
    found = on_path(name) if name else None
    if name and not found:
        raise LabError(f"{variable} is '{name}', which is not a program. Correct it or unset it.")
    return found


def _optional(wheel: wheels.Wheel) -> Path | None:
    try:
        return wheel.install()
    except LabError as error:
        progress(f"Going on without {wheel.name}. {error}")
        return None


def _output(program: Path, option: str) -> str:
    try:
        return subprocess.run([program, option], capture_output=True, text=True).stdout
    except OSError:
        return ""
