"""Compiling: each kernel module with one call of nvcc, and the driver with CMake."""

import contextlib
import dataclasses
import functools
import os
import platform
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError
from reduction_lab.core.files import digest
from reduction_lab.machine.toolchain import Toolchain
from reduction_lab.measure import python_host
from reduction_lab.measure.planning import Module
from reduction_lab.study import kernel_files, own_files

FLAGS = ("-O3", "-DNDEBUG", "-std=c++17", "-lineinfo")
# The driver and the modules must share one CUDA runtime, and nothing else.
LINKING = ("-shared", "-nodlink", "-cudart=shared", "-Xcompiler=-fPIC,-fvisibility=hidden")
# A user's file may have host code that needs other files, and that its entry point never calls.
ONLY_WHAT_IS_CALLED = (
    "-Xcompiler=-ffunction-sections,-fdata-sections",
    "-Xlinker=--gc-sections",
    f"-Xlinker=--version-script={locations.PROJECT / 'experiments/harness/exports.map'}",
)
PYTORCH_HEADER = re.compile(r'^\s*#\s*include\s*[<"]((?:torch|ATen|c10)/[^>"]+)', re.MULTILINE)
LIBRARIES = ("cublas", "cublasLt", "curand", "cusparse", "cusolver", "cufft", "nvrtc")
FLAG_VARIABLES = ("CUDAFLAGS", "CXXFLAGS", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")
# The others that the compilers, the linker or CMake read.
TOOL_VARIABLES = (
    "LDFLAGS", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH",
    "GCC_EXEC_PREFIX", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "PTXAS_FLAGS", "CUDAFE_FLAGS",
    "INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES",
)  # fmt: skip
GLIBC_REMEDY = "\nWith glibc 2.42 or later, use CUDA 13.2 or later: name its nvcc in CUDACXX."


@dataclasses.dataclass(frozen=True)
class Build:
    toolchain: Toolchain
    architecture: int
    newest_cccl: Path | None = None
    ptx_only: bool = False

    @property
    def target(self) -> str:
        return f"{'compute' if self.ptx_only else 'sm'}_{self.architecture}"

    @property
    def flags(self) -> str:
        added = (os.environ.get(variable) for variable in FLAG_VARIABLES)
        return " ".join([*FLAGS, f"-arch={self.target}", *filter(None, added)])

    @property
    def variables(self) -> dict[str, str]:
        names = (*FLAG_VARIABLES, *TOOL_VARIABLES)
        return {name: os.environ[name] for name in names if os.environ.get(name)}

    @functools.cached_property
    def folder(self) -> Path:
        identity = (self, self.variables, locations.roots(), platform.machine())
        return locations.build_folder() / f"{self.target}-{digest(str(identity))[:8]}"

    @functools.cached_property
    def toolkit_includes(self) -> list[Path]:
        nvcc = self.toolchain.nvcc
        roots = dict.fromkeys([nvcc.resolve().parents[1], nvcc.parents[1]])
        return [p for root in roots for p in [root / "include", *root.glob("targets/*/include")]]

    def can_compile(self, module: Module) -> bool:
        return bool(self.newest_cccl) or not module.newest_cccl

    def nvcc(self, module: Module, source: Path | None = None) -> list[str | Path]:
        """The command, but for what it is to write."""
        options = [*shlex.split(os.environ.get("CUDAFLAGS", "")), *module.options]
        # The host compiler would take a mistyped -use_fast_math for its own -u, so it is offered
        # unknown options only where some look like its own.
        if any(re.match("-[fmW]|-pedantic|-pthread", option) for option in options):
            options.append("-forward-unknown-to-host-compiler")
        source = source or kernel_files.by_name()[module.kernel]
        folders = [*kernel_files.include_folders(), *[self.newest_cccl] * module.newest_cccl]
        extension = _for_pytorch(source)[0]
        flags = [flag for flag in FLAGS if not (extension and flag.startswith("-std"))]
        return [
            self.toolchain.nvcc, f"-ccbin={self.toolchain.host}", "-Wno-deprecated-gpu-targets",
            f"-gencode=arch=compute_{self.architecture},code={self.target}",
            *flags, *options, *(f"-I{folder}" for folder in folders),
            *extension, source,
        ]  # fmt: skip

    @functools.cached_property
    def _libraries(self) -> list[str]:
        """The toolkit's own, of which a module keeps only those that it calls."""
        root = self.toolchain.nvcc.resolve().parents[1]
        folders = [root / "lib64", root / "lib", *root.glob("targets/*/lib")]
        options = ["-Xlinker=--no-undefined", "-Xlinker=--as-needed"]
        for name in LIBRARIES:
            if folder := next((f for f in folders if (f / f"lib{name}.so").exists()), None):
                options += [f"-L{folder}", f"-Xlinker=-rpath={folder}", f"-l{name}"]
        if stubs := [f / "stubs" for f in folders if (f / "stubs/libcuda.so").exists()]:
            options += [f"-L{stubs[0]}", "-lcuda"]
        return list(dict.fromkeys(options))

    def compile(self, module: Module, target: Path) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        source = kernel_files.by_name()[module.kernel]
        options = [*LINKING, *self._libraries, *_for_pytorch(source)[1]]
        if own_files.ADAPTER in kernel_files.text_of(source):
            options += ONLY_WHAT_IS_CALLED
        return _run(*self.nvcc(module), *options, "-o", target)

    def make(self, targets: list[str], cores: int, *options: str) -> str:
        """Some of CMake's targets."""
        cmake = self.toolchain.cmake
        self.folder.mkdir(parents=True, exist_ok=True)
        architecture = f"{self.architecture}-{'virtual' if self.ptx_only else 'real'}"
        options = (*self.toolchain.cmake_options, *options)
        places = (f"-S{locations.PROJECT}", f"-B{self.folder}")
        said = _run(cmake, *places, f"-DCMAKE_CUDA_ARCHITECTURES={architecture}", *options)
        return said + _run(cmake, "--build", self.folder, "-j", str(cores), "--target", *targets)


def _for_pytorch(source: Path) -> tuple[list[str], list[str]]:
    """The options to compile and to link a PyTorch extension. Any other file needs none."""
    if not (header := PYTORCH_HEADER.search(kernel_files.text_of(source))):
        return [], []
    if not (torch := python_host.pytorch()):
        raise LabError(
            f"it includes <{header[1]}>, and {python_host.program()} has no PyTorch. "
            f"Name a Python that has it in {python_host.VARIABLE}."
        )
    compiling = [f"-isystem={folder}" for folder in torch["includes"]]
    compiling += [f"-D_GLIBCXX_USE_CXX11_ABI={torch['abi']}", "-DTORCH_EXTENSION_NAME=extension"]
    compiling.append("--diag-suppress=3189")  # pybind11's `module` is no keyword
    folder = Path(torch["libraries"])
    names = ("torch_cuda", "c10_cuda", "torch_cpu", "c10")
    libraries = [f"-l{name}" for name in names if (folder / f"lib{name}.so").exists()]
    return [*compiling, "-std=c++20", "--expt-relaxed-constexpr"], [
        f"-L{folder}",
        f"-Xlinker=-rpath={folder}",
        *libraries,
    ]


def run_giving_way(*command: str | Path, **options: Any) -> subprocess.CompletedProcess[str]:
    """Runs a command that needs no GPU at low priority, so that it does not delay those that do.

    It avoids `preexec_fn`, with which Python forks this large process and stalls its threads.
    """
    options |= {"stdout": subprocess.PIPE, "text": True, "errors": "replace"}
    with subprocess.Popen(command, **options) as process:
        with contextlib.suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + 10)
        said = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, *said)


def _run(*command: str | Path) -> str:
    done = run_giving_way(*command, cwd=locations.workspace(), stderr=subprocess.STDOUT)
    if done.returncode:
        noise = re.compile(r"\[\d+/\d+\]|-- |ninja: |FAILED: |.* -o \S+\.o\b")
        said = [line for line in done.stdout.splitlines() if not noise.match(line)]
        remedy = GLIBC_REMEDY if re.search(r"mathcalls\.h.*error", done.stdout) else ""
        if missing := re.search(
            r"undefined (?:reference to|hidden symbol|symbol:?) .(.*)'", done.stdout
        ):
            remedy += f"\n{missing[1]} is declared but not defined."
        raise LabError("The build failed:\n" + "\n".join(said[:80]).strip() + remedy)
    return done.stdout
