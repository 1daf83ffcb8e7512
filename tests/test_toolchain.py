"""Finding, checking and fetching the build tools."""

import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reduction_lab.core.errors import LabError
from reduction_lab.core.locations import PROJECT
from reduction_lab.machine import offline, wheels
from reduction_lab.machine.toolchain import find_tool, find_toolchain, newest_cccl
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Module

SETTINGS = "CXX CUDACXX CUDAHOSTCXX CUDA_HOME CUDA_PATH CMAKE_PREFIX_PATH REDUCTION_LAB_CCCL"


def program(path: Path, output: str = "") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho '{output}'\n")
    path.chmod(0o755)
    return path


def nvcc(path: Path, version: str = "13.0.88", cards: str = "sm_75 sm_90 sm_120") -> Path:
    return program(path, f"Cuda compilation tools, V{version}\n{cards}")


def make_wheel(folder: Path, requirement: str, files: dict[str, str]) -> None:
    package, _, version = requirement.partition("==")
    stem = f"{package.partition('[')[0].replace('-', '_')}-{version}"
    description = {
        "METADATA": f"Metadata-Version: 2.1\nName: {stem.split('-')[0]}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    files = files | {f"{stem}.dist-info/{name}": text for name, text in description.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, text)


def offer(wheel: wheels.Wheel, folder: Path, output: str = "") -> None:
    make_wheel(folder, wheel.requirement, {wheel.member: f"#!/bin/sh\necho '{output}'\n"})


def stand_in_machine(folder: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty workspace, no network, and a PATH of stand-in build tools, which is returned."""
    for name in SETTINGS.split():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REDUCTION_LAB_WORKSPACE", str(folder / "work space"))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder / "index"))
    monkeypatch.setattr(wheels, "_glibc", lambda: (2, 36))
    program(folder / "bin/g++")
    program(folder / "bin/ninja")
    program(folder / "bin/cmake", "cmake version 3.24.0")
    nvcc(folder / "bin/nvcc")
    return folder / "bin"


@pytest.fixture
def path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    return stand_in_machine(tmp_path, monkeypatch)


def test_a_complete_machine_fetches_nothing(path: Path) -> None:
    found = find_toolchain((13, 0), 90)
    assert (found.nvcc, found.version, found.cmake) == (path / "nvcc", "13.0.88", path / "cmake")
    assert f"-DCMAKE_MAKE_PROGRAM={path / 'ninja'}" in found.cmake_options
    assert not wheels.CMAKE.folder.parent.exists()


def test_cudacxx_comes_before_path_and_path_before_cuda_home(
    path: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CUDA_HOME", str(nvcc(tmp_path / "home/bin/nvcc", "12.4.1").parents[1]))
    monkeypatch.setenv("CUDACXX", str(nvcc(tmp_path / "chosen/nvcc", "12.9.86")))
    assert find_toolchain(None, None).version == "12.9.86"
    monkeypatch.delenv("CUDACXX")
    assert find_toolchain(None, None).version == "13.0.88"
    (path / "nvcc").unlink()
    assert find_toolchain(None, None).version == "12.4.1"


@pytest.mark.parametrize(
    ("version", "driver", "architecture", "message"),
    [
        ("13.0.88", (12, 8), 90, r"driver supports CUDA 12\.8.*Update the driver.*cuda-nvcc=12"),
        ("13.0.88", (13, 0), 70, "dropped sm_70.*cuda-nvcc=12"),
        ("12.4.1", (13, 0), 100, "does not know sm_100.*newer nvcc"),
        ("11.5.119", (13, 0), 90, "too old"),
        ("broken", (13, 0), 90, "does not report an nvcc version"),
        (None, (12, 8), 90, "No nvcc.*newer than the driver.*cuda-nvcc=12"),
        (None, (13, 0), 70, "No nvcc.*dropped sm_70.*cuda-nvcc=12"),
        (None, (13, 0), 90, "Could not install cuda-toolkit.*reproduce prepare"),
    ],
)
def test_an_unfit_toolkit_is_refused_with_a_remedy(
    path: Path, version: str | None, driver: tuple[int, int], architecture: int, message: str
) -> None:
    (path / "nvcc").unlink()
    if version:
        nvcc(path / "nvcc", version)
    with pytest.raises(LabError, match=message):
        find_toolchain(driver, architecture)


def test_a_newer_toolkit_of_the_drivers_major_version_serves(path: Path) -> None:
    nvcc(path / "nvcc", "13.2.86")
    assert find_toolchain((13, 0), 90).version == "13.2.86"


def test_no_host_compiler(path: Path) -> None:
    (path / "g++").unlink()
    with pytest.raises(LabError, match=r"No C\+\+ compiler.*CXX"):
        find_toolchain(None, None)


@pytest.mark.parametrize("variable", ["CXX", "CUDACXX"])
def test_a_mistyped_compiler_is_not_silently_replaced(
    path: Path, monkeypatch: pytest.MonkeyPatch, variable: str
) -> None:
    monkeypatch.setenv(variable, str(path / "absent"))
    with pytest.raises(LabError, match=f"{variable} is .*absent"):
        find_toolchain(None, None)
    assert find_tool("ncu") is None


def test_an_old_cmake_is_replaced_once_despite_a_race_and_an_earlier_kill(
    path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    program(path / "cmake", "cmake version 3.22.1")
    offer(wheels.CMAKE, wheels.wheelhouse(), "whole")
    program(Path(f"{wheels.CMAKE.folder}.partial", wheels.CMAKE.member), "half")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(find_toolchain, [None] * 2, [None] * 2)
    assert first == second
    assert subprocess.check_output([first.cmake], text=True) == "whole\n"
    assert capsys.readouterr().err.count("Fetching") == 1


@pytest.mark.usefixtures("path")
def test_the_compiler_matches_the_driver_and_the_wheelhouse() -> None:
    assert wheels.compiler_for((13, 2)) == wheels.COMPILERS[13, 2]
    assert wheels.compiler_for((14, 0)) == wheels.COMPILERS[max(wheels.COMPILERS)]
    assert wheels.compiler_for(None) == wheels.COMPILERS[13, 0]
    offer(wheels.COMPILERS[13, 1], wheels.wheelhouse())
    offer(wheels.COMPILERS[13, 3], wheels.wheelhouse())
    assert wheels.compiler_for((13, 2)) == wheels.COMPILERS[13, 1]


def test_glibc_2_42_gets_a_compiler_that_can_read_its_headers(path, monkeypatch):
    monkeypatch.setattr(wheels, "_glibc", lambda: (2, 42))
    drivers = [None, (13, 0), (13, 1), (13, 2)]
    assert {wheels.compiler_for(driver) for driver in drivers} == {wheels.COMPILERS[13, 2]}
    assert wheels.compiler_for((13, 4)) == wheels.COMPILERS[13, 4]
    assert wheels.compiler_for((12, 8)) is None


def test_an_installed_compiler_that_cannot_gets_the_remedy(path):
    build = Build(find_toolchain(None, 90), 90)
    said = "/usr/include/bits/mathcalls.h(206): error: exception specification is incompatible"
    (path / "nvcc").write_text(f"#!/bin/sh\necho '{said}'; exit 2")
    with pytest.raises(LabError, match=r"glibc 2\.42 or later, use CUDA 13\.2"):
        build.compile(Module("reduce0"), path / "a.so")


def test_optional_tools_are_found_fetched_or_none(
    path: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    assert [find_tool("ncu"), find_tool("cuobjdump"), newest_cccl()] == [None] * 3
    monkeypatch.setenv("CUDACXX", str(nvcc(tmp_path / "toolkit/nvcc")))
    beside = program(tmp_path / "toolkit/ncu")
    assert find_tool("ncu") == find_tool("ncu", find_toolchain(None, None)) == beside
    for wheel in wheels.DISASSEMBLERS.values():
        offer(wheel, wheels.wheelhouse(), wheel.name)
    cuobjdump = Path(str(find_tool("cuobjdump")))
    assert subprocess.check_output([cuobjdump]) == b"cuobjdump\n"
    assert cuobjdump.with_name("nvdisasm").exists()


def test_the_cccl_override_must_be_an_include_folder(
    path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("REDUCTION_LAB_CCCL", str(path))
    with pytest.raises(LabError, match="does not hold cub/"):
        newest_cccl()
    for part in ("cub", "thrust", "cuda"):
        (path / part).mkdir()
    assert newest_cccl() == path


@pytest.mark.parametrize(("cuda", "message"), [("latest", "not a CUDA version"), (None, "network")])
@pytest.mark.usefixtures("path")
def test_a_failed_prepare_leaves_no_wheelhouse(cuda: str | None, message: str) -> None:
    with pytest.raises(LabError, match=message):
        offline.prepare(cuda)
    assert not wheels.wheelhouse().exists()


def test_prepare_for_cuda_12_without_git_says_what_the_node_must_have(
    path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(offline, "PROJECT", path)
    for wheel in [
        wheels.CMAKE,
        wheels.NINJA,
        wheels.CCCL,
        wheels.JSON,
        *wheels.DISASSEMBLERS.values(),
    ]:
        offer(wheel, path.with_name("index"))
    offer(wheels.COMPILERS[13, 0], wheels.wheelhouse())
    offline.prepare("12.4")
    assert wheels.CMAKE.prepared()
    assert wheels.COMPILERS[13, 0].prepared()
    warnings = capsys.readouterr().err
    assert "cuda-nvcc=12" in warnings
    assert "unpack its source" in warnings


BUILD = """
import subprocess
from reduction_lab.machine.toolchain import find_tool, find_toolchain, newest_cccl
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Module
build = Build(find_toolchain((13, 2), 90), 90, newest_cccl())
build.compile(Module("grid_sync", newest_cccl=True), module := build.folder / "module.so")
build.make(["driver"], 2)
subprocess.run([build.folder / "driver"])
subprocess.run([find_tool("cuobjdump"), "-sass", module])
"""
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.24)
project(probe LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
include(FetchContent)
FetchContent_Declare(benchmark URL "${CMAKE_SOURCE_DIR}/absent.tar")
FetchContent_MakeAvailable(benchmark)
add_executable(driver driver.cpp)
target_link_libraries(driver CUDA::cudart benchmark::benchmark)
"""
DRIVER = """
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <cstdio>
int main() { std::puts(cudaGetErrorName(cudaSuccess)); }
"""


def serve_benchmark_locally(folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(
        "add_library(benchmark INTERFACE)\nadd_library(benchmark::benchmark ALIAS benchmark)\n"
    )
    pin = wheels.PINS["benchmark"]
    git = ["git", "-C", str(folder), "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"], ["tag", pin["tag"]]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{folder.as_uri()}.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", pin["repository"])


@pytest.mark.integration
@pytest.mark.matrix
@pytest.mark.usefixtures("package_index")
def test_a_prepared_copy_builds_with_only_python_and_a_host_compiler(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    checkout = tmp_path / "a checkout"
    for name in ("analysis", "kernels", "experiments/harness"):
        shutil.copytree(PROJECT / name, checkout / name)
    for name in ("reproduce", "requirements.txt"):
        shutil.copy(PROJECT / name, checkout)
    (checkout / "analysis/reduction_lab/__main__.py").write_text(BUILD)
    (checkout / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    (checkout / "driver.cpp").write_text(DRIVER)
    serve_benchmark_locally(tmp_path / "benchmark", monkeypatch)
    monkeypatch.setenv("REDUCTION_LAB_WORKSPACE", str(checkout))
    offline.prepare("13.0")
    node = checkout.rename(tmp_path / "on the node")

    path = tmp_path / "bin"
    path.mkdir()
    for name in ("g++", "gcc", "as", "ld", "ar", "ranlib", "sh", "uname", "rm"):
        (path / name).symlink_to(str(shutil.which(name)))
    # Where namespaces are not allowed, the run still has no index to install from.
    unshare = [shutil.which("unshare") or "false", "--map-root-user", "--net"]
    isolated = unshare if subprocess.run([*unshare, "true"]).returncode == 0 else []
    result = subprocess.run(
        [*isolated, os.path.realpath(sys.executable), "-S", "reproduce"],
        cwd=node,
        env={"PATH": str(path), "PIP_NO_INDEX": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "cudaSuccess" in result.stdout
    assert "EXIT" in result.stdout
    [driver] = node.glob("build/sm_90-*/driver")
    libraries = subprocess.check_output([str(shutil.which("ldd")), driver], env={}, text=True)
    assert f"libcudart.so.13 => {node}/build/tools/" in libraries
