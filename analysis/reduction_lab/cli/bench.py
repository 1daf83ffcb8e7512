"""`bench`: from a user's files to one table."""

import os
import re
import subprocess
import tempfile
from argparse import Namespace
from pathlib import Path

from reduction_lab.cli import snakemake
from reduction_lab.core import locations, locks
from reduction_lab.core.device import NOMINAL_DEVICE, Device
from reduction_lab.core.errors import FAILED, LabError, at, progress
from reduction_lab.machine import cards
from reduction_lab.measure import python_host, setup
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.evidence import code
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import Module
from reduction_lab.pipeline.request import FEW_PROCESSES, Request
from reduction_lab.render import terminal
from reduction_lab.store import load_results, run_folders
from reduction_lab.study import bench_study, own_files, tasks
from reduction_lab.study.cases import resolve

ROW_LENGTH = "1024"
MOST_FILES = MOST_SIZES = 32


def bench(arguments: Namespace) -> int:
    try:
        [device] = cards.choose_devices([])
    except cards.NoGpu as why:
        device = None
        if not arguments.compile_only:
            progress(f"{why}\nSo the files are compiled, and not run.")
    setting = _setting(arguments, device or NOMINAL_DEVICE)
    folder = locations.build_folder() / "bench"
    with locks.hold(folder.with_suffix(".lock"), "bench"):
        files = bench_study.stage(folder, arguments.files)
        os.environ[locations.STAGE] = str(folder)
        build = setup.build_for(device)
        if arguments.compile_only or not device:
            return max([_compile(build, name, file) for name, file in files.items()])
        return _measure(build, folder, files, setting)


def _setting(arguments: Namespace, device: Device) -> bench_study.Setting:
    if len(arguments.files) > MOST_FILES or len(arguments.n) > MOST_SIZES:
        raise LabError(f"The limit is {MOST_FILES} files and {MOST_SIZES} sizes.")
    with at("--n"):
        sizes = sorted({resolve("n", size, device) for size in arguments.n})
        if not sizes[0]:
            raise LabError("a size is at least 1")
    task, length = arguments.task, arguments.length
    with at("--length"):
        if task == "rows":
            if not (length := resolve("n", length or ROW_LENGTH, device)):
                raise LabError("a row's length is at least 1")
        elif length is not None and (task != "segments" or length not in tasks.LAYOUTS):
            raise LabError(
                f"it is a size for rows, or for segments one of {', '.join(tasks.LAYOUTS)}"
            )
    for n in sizes:
        tasks.settled(task, "sum", n, length if task == "rows" else None, None)
    return bench_study.Setting(task, arguments.dtype, sizes, length)


def _compile(build: Build, name: str, file: Path) -> int:
    if own_files.is_python(file):
        print(f"{file}: its syntax is right. Python kernels are compiled only as they run.")
        return 0
    build.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=build.folder) as scratch:
        try:
            if warnings := build.compile(Module(name), module := Path(scratch, "module.so")):
                progress(warnings.rstrip())
            facts = code.facts_of_module(module, build.toolchain)
        except LabError as error:
            progress(f"error: {file}: {error}")
            return FAILED
        except Unavailable as why:
            print(f"{file}: it compiles for sm_{build.architecture}, but {why}")
            return 0
    print(f"{file}, for sm_{build.architecture}:")
    print("  registers  spills  divisions in loops  kernel")
    names = subprocess.run(
        ["c++filt", "--no-params", "--", *facts], input="", capture_output=True, text=True
    )
    for kernel, own in zip(names.stdout.splitlines(), facts.values(), strict=True):
        counts = (own[fact] for fact in ("registers", "spill_instructions", "loop_divisions"))
        print("  {:9}  {:6}  {:18}  {}".format(*counts, re.sub(r"(?<=.{80}).+", "…", kernel)))
    return 0


def _measure(
    build: Build, folder: Path, files: dict[str, Path], setting: bench_study.Setting
) -> int:
    torch, before, status = python_host.has("torch"), set(run_folders.own_runs()), 0
    request = Request(
        studies=[bench_study.NAME], processes=FEW_PROCESSES, evidence=False, fresh=True
    )
    while True:
        bench_study.write(folder, list(files), setting, torch, bool(build.newest_cccl))
        if not snakemake.run("collected", request):
            break
        # The workflow has shown the compiler's errors. The other files go on.
        built = {
            n: f for n, f in files.items() if own_files.is_python(f) or build.module(n).exists()
        }
        if len(built) in (0, len(files)):
            return FAILED
        files, status = built, FAILED

    run = max(set(run_folders.own_runs()) - before, key=_is_bench)
    [result] = load_results.load_run(run)
    print(
        *terminal.bench_table(result, files), *terminal.rungs(result, files), sep="\n", flush=True
    )
    own = [case for case in result.cases if case.kernel in files]
    if any(case in result.times for case in own):
        counting = request.model_copy(update={"evidence": True, "fresh": False})
        status = snakemake.run("collected", counting) or status
        print(*terminal.bounds(load_results.load_run(run)[0], files), sep="\n")
    print(f"Run: {run_folders.label(run)}")
    return status if all(case in result.times for case in own) else FAILED


def _is_bench(run: Path) -> bool:
    """Another card's `measure` may have begun a run meanwhile."""
    return (run / bench_study.NAME).is_dir()
