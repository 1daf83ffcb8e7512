"""Pinned tools from Python wheels, each in a folder of its own under the build folder."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from reduction_lab.core.errors import LabError, progress
from reduction_lab.core.files import digest
from reduction_lab.core.locations import build_folder, workspace

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text())


@dataclass(frozen=True)
class Wheel:
    name: str
    requirement: str
    member: str
    links: tuple[tuple[str, str], ...] = ()  # symbolic links, which a wheel cannot hold
    companions: tuple[str, ...] = ()  # further requirements for the same folder

    @property
    def folder(self) -> Path:
        pins = " ".join([self.requirement, *self.companions])
        return build_folder() / "tools" / f"{self.name}-{digest(pins)[:8]}"

    def installed(self) -> Path | None:
        path = self.folder / self.member
        return path if path.exists() else None

    def prepared(self) -> bool:
        package, *_, release = re.split(r"\[|==", self.requirement)
        return any(wheelhouse().glob(f"{package.replace('-', '_')}-{release}-*.whl"))

    def install(self) -> Path:
        """The wanted file or folder, fetched unless it is already there."""
        try:
            if not self.installed():
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{self.folder}.lock"):
                    if not self.installed():
                        self._fetch()
        except OSError as error:
            raise LabError(f"Could not install {self.requirement}: {error}") from None
        return self.folder / self.member

    def _fetch(self) -> None:
        progress(f"Fetching {self.requirement}")
        staging = Path(f"{self.folder}.partial")
        for leftover in (staging, self.folder):
            shutil.rmtree(leftover, ignore_errors=True)
        options = ["--target", str(staging), "--only-binary=:all:", "--no-user", "--no-compile"]
        remedy = "With no network here, run `./reproduce prepare` on a machine that has one."
        if wheelhouse().is_dir():
            options += ["--no-index", "--find-links", str(wheelhouse())]
            remedy = f"Only {wheelhouse()} was searched: delete it, or prepare it again."
        arguments = ["install", *options, self.requirement, *self.companions]
        pip(arguments, f"install {self.requirement}", remedy)
        for link, target in self.links:
            if not (staging / link).exists():
                (staging / link).symlink_to(target)
        staging.rename(self.folder)


def _pinned(name: str, member: str, *companions: str) -> Wheel:
    return Wheel(name, PINS["wheels"][name], member, companions=companions)


CMAKE = _pinned("cmake", "cmake/data/bin/cmake")
NINJA = _pinned("ninja", "bin/ninja")
CCCL = _pinned("cccl", "nvidia/cu13/include/cccl")
JSON = _pinned("json", "nlohmann_json/include")
DISASSEMBLERS = {
    # To print machine code, cuobjdump runs the nvdisasm that lies beside it.
    "cuobjdump": _pinned("cuobjdump", "nvidia/cu13/bin/cuobjdump", PINS["wheels"]["nvdisasm"]),
    "nvdisasm": _pinned("nvdisasm", "nvidia/cu13/bin/nvdisasm"),
}


def _compiler(version: str, release: str) -> Wheel:
    major = version.partition(".")[0]
    root = f"nvidia/cu{major}"
    return Wheel(
        f"cuda-{version}",
        f"cuda-toolkit[nvcc,nvvm,crt,cudart,cccl,profiler,cupti]=={release}",
        f"{root}/bin/nvcc",
        ((f"{root}/lib64", "lib"), (f"{root}/lib/libcudart.so", f"libcudart.so.{major}")),
    )


COMPILERS = {
    tuple(map(int, version.split("."))): _compiler(version, release)
    for version, release in PINS["cuda"].items()
}
# These declare rsqrt in a way that glibc's own declaration, new in 2.42, contradicts.
CLASHING, CLASHING_GLIBC = (COMPILERS[13, 0], COMPILERS[13, 1]), (2, 42)


def _glibc() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", platform.libc_ver()[1])))


def wheelhouse() -> Path:
    return workspace() / "wheelhouse"


def compiler_for(driver_cuda: tuple[int, ...] | None) -> Wheel | None:
    """The newest compiler that is no newer than the driver, among those prepared if any are."""
    usable = [
        wheel
        for version, wheel in sorted(COMPILERS.items(), reverse=True)
        if driver_cuda is None or version <= driver_cuda
    ]
    if driver_cuda is None:
        usable.reverse()  # what the oldest compiler builds runs under the most drivers
    if usable and _glibc() >= CLASHING_GLIBC:
        # Machine code runs under every driver of its major version, so a newer compiler serves.
        usable = [wheel for wheel in usable if wheel not in CLASHING] or [COMPILERS[13, 2]]
    prepared = [wheel for wheel in usable if wheel.prepared()]
    return next(iter(prepared or usable), None)


def pip(arguments: list[str], purpose: str, remedy: str) -> None:
    """Runs pip so that it gives up soon without a network and writes only in the workspace."""
    options = ["--no-cache-dir", "--disable-pip-version-check", "--retries=1"]
    with tempfile.TemporaryDirectory(prefix="pip-", dir=build_folder()) as scratch:
        result = subprocess.run(
            [sys.executable, "-P", "-m", "pip", *arguments, *options],
            env={**os.environ, "TMPDIR": scratch},
            capture_output=True,
            text=True,
        )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ").rstrip(".")
        raise LabError(f"Could not {purpose}: {cause}. {remedy}")
