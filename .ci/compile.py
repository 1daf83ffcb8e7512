"""Compiles the driver and the kernels for other architectures, with warnings as errors."""

import argparse
import concurrent.futures
import functools
import os
import re
import subprocess
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.errors import progress, reporting_errors
from reduction_lab.machine import toolchain
from reduction_lab.measure import dependencies
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Module
from reduction_lab.measure.programs import Programs
from reduction_lab.study import imposed, kernel_files

BY_ARCHITECTURE = r"__CUDA_ARCH__|\basm\b|require_architecture|cooperative_groups"
BY_TOOLKIT = r"<cub/|<thrust/"
# The other types are CUB's own code.
ONE_TYPE = {k: Module(k, ("-DONLY_TYPES=OnlyF32",)) for k in kernel_files.in_cuda() if "cub" in k}
# Only a staged module reads these headers. This one has every stage that changes the code.
STAGES = locations.PROJECT / "kernels/common/stages"
EVERY_STAGE = "resident_blocks+loads_ahead+one_scheduler+slow_multiply:3+bandwidth:9+latency:9"
STAGED = Module("reduce1", (*imposed.macros(imposed.parse(EVERY_STAGE)),))


def can_differ(build: Build, module: Module) -> bool:
    """Whether its own code, or a header of ours under kernels/, depends on the target."""
    if module == STAGED:
        return True
    pattern = BY_ARCHITECTURE + f"|{BY_TOOLKIT}" * build.toolchain.version.startswith("12.")
    files = kernel_files.with_headers(kernel_files.by_name()[module.kernel])
    own = (f for f in files if not f.is_relative_to(dependencies.HARNESS) and f.parent != STAGES)
    return any(re.search(pattern, kernel_files.text_of(file)) for file in own)


def compile_device_code(build: Build, module: Module, source: Path | None = None) -> None:
    """A quarter of the work, since the host's code does not depend on the architecture."""
    subprocess.run([*build.nvcc(module, source), "-cubin", "-o", os.devnull], check=True)


def compile_for(architecture: int, every: bool) -> None:
    build = Build(toolchain.find_toolchain(None, architecture), architecture)
    modules = [*map(Module, kernel_files.in_cuda()), STAGED]
    cores = len(os.sched_getaffinity(0))
    with concurrent.futures.ThreadPoolExecutor(cores) as pool:
        if every:
            (programs := Programs(build)).make_driver()
            list(pool.map(programs.compile, modules))
        else:
            modules = [ONE_TYPE.get(m.kernel, m) for m in modules if can_differ(build, m)]
            for source in dependencies.HARNESS.rglob("*.cu"):
                compile_device_code(build, modules[0], source)
            list(pool.map(functools.partial(compile_device_code, build), modules))
    progress(
        f"{len(modules)} kernels compile for sm_{architecture}, CUDA {build.toolchain.version}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architectures", nargs="+", type=int)
    parser.add_argument("--every", action="store_true", help="also what cannot differ")
    arguments = parser.parse_args()
    os.environ |= {"CUDAFLAGS": "-Werror all-warnings", "CXXFLAGS": "-Werror"}
    with reporting_errors():
        for architecture in arguments.architectures:
            compile_for(architecture, arguments.every)
