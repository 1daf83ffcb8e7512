"""`bench`: from a user's files to one table."""

import os
import shutil
import time
from argparse import Namespace
from pathlib import Path

from reduction_lab.cli import snakemake
from reduction_lab.cli.compile_only import compile_only
from reduction_lab.core import locations, locks
from reduction_lab.core.device import NOMINAL_DEVICE, Device
from reduction_lab.core.errors import FAILED, LabError, at, progress
from reduction_lab.machine import cards
from reduction_lab.measure import python_host, setup
from reduction_lab.measure.compiling import Build
from reduction_lab.pipeline.card_work import RECORD
from reduction_lab.pipeline.request import FEW_PROCESSES, Request
from reduction_lab.render import bench_table
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.manifest import StudyRecord
from reduction_lab.study import bench_study, own_files, tasks
from reduction_lab.study.bench_study import Setting, UserKernel
from reduction_lab.study.cases import resolve
from reduction_lab.study.entries import choosing
from reduction_lab.study.entries.choosing import Launch

PEERS_KEPT_S = 3600
ROW_LENGTH = "1024"
MOST_FILES = MOST_SIZES = 32


def bench(arguments: Namespace) -> int:
    try:
        [device] = cards.choose_devices([])
    except cards.NoGpu as why:
        device = None
        if not arguments.compile_only:
            progress(f"{why}\nSo the files are compiled, and not run.")
    setting, launch = _setting(arguments, device or NOMINAL_DEVICE), _launch(arguments)
    folder = locations.build_folder() / "bench"
    with locks.hold(folder.with_suffix(".lock"), "bench"):
        kernels, mistakes = bench_study.stage(folder, arguments.files, _entries(arguments), launch)
        for mistake in mistakes:
            progress(f"error: {mistake}")
        if not kernels:
            return FAILED
        if launch != Launch() and not mistakes and not any(k.launch for k in kernels.values()):
            raise LabError("--block and its options are for a __global__ kernel, named by --entry.")
        os.environ[locations.STAGE] = str(folder)
        build = setup.build_for(device)
        if arguments.compile_only or not device:
            status = max([compile_only(build, *kernel, setting) for kernel in kernels.items()])
        else:
            status = _measure(build, device, folder, kernels, setting)
    return FAILED if mistakes else status


def _entries(arguments: Namespace) -> list[str]:
    entries = list(dict.fromkeys(entry.strip() for entry in arguments.entry))
    if len(entries) > MOST_FILES:
        raise LabError(f"The limit is {MOST_FILES} uses of --entry.")
    for entry in entries:
        if not choosing.NAME.fullmatch(entry):
            raise LabError(
                f"--entry: '{entry}' is not a name, such as sum or 'ns::sum<float, 256>'"
            )
    return entries


def _launch(arguments: Namespace) -> Launch:
    sizes = {}
    for key, most in (("block", 1024), ("per_block", 2**31 - 1), ("grid", 2**31 - 1)):
        if (text := getattr(arguments, key)) is not None:
            with at(f"--{key.replace('_', '-')}"):
                sizes[key] = resolve("n", text, NOMINAL_DEVICE)
                if not 1 <= sizes[key] <= most:
                    raise LabError(f"it must be from 1 to {most}, not {text}")
    if arguments.partials and arguments.task not in ("sum", "min", "max", "dot"):
        raise LabError("--partials is for the tasks sum, min, max and dot.")
    return Launch(**sizes, partials=arguments.partials)


def _setting(arguments: Namespace, device: Device) -> Setting:
    if len(arguments.files) > MOST_FILES or len(arguments.n) > MOST_SIZES:
        raise LabError(f"The limit is {MOST_FILES} files and {MOST_SIZES} sizes.")
    with at("--n"):
        sizes = sorted({resolve("n", size, device) for size in arguments.n})
        if not sizes[0]:
            raise LabError("a size is at least 1")
    task, length = arguments.task, arguments.length
    shape = tasks.TASKS[task].shape
    with at("--length"):
        if shape == "length":
            if not (length := resolve("n", length or ROW_LENGTH, device)):
                raise LabError("a row's length is at least 1")
        elif length is not None and (shape != "lengths" or length not in tasks.LAYOUTS):
            raise LabError(
                f"it is a size for rows, or for segments one of {', '.join(tasks.LAYOUTS)}"
            )
    for n in sizes:
        tasks.settled(task, "sum", n, length if shape == "length" else None, None)
    return Setting(task, arguments.dtype, sizes, length)


def _measure(
    build: Build, device: Device, folder: Path, kernels: dict[str, UserKernel], setting: Setting
) -> int:
    torch, before, status = python_host.has("torch"), set(run_folders.own_runs()), 0
    studies = [bench_study.NAME, bench_study.PEER_STUDY]
    request = Request(studies=studies, processes=FEW_PROCESSES, evidence=False)
    _forget_earlier_times(device)
    while True:
        bench_study.write(folder, kernels, setting, torch, bool(build.newest_cccl))
        if not snakemake.run("collected", request):
            break
        # The workflow has shown the compiler's errors. The other files go on.
        built = {
            name: kernel
            for name, kernel in kernels.items()
            if own_files.is_python(kernel.file) or build.module(name).exists()
        }
        if len(built) in (0, len(kernels)):
            return FAILED
        kernels, status = built, FAILED

    # Another card's `measure` may have begun a run meanwhile.
    runs = {run for run in run_folders.own_runs() if (run / bench_study.NAME).is_dir()}
    run = max(runs - before or runs, key=lambda run: run.name)
    own, peers = load_results.load_run(run)
    for part in (bench_table.table, bench_table.notes, bench_table.rungs):
        for line in part(own, peers, kernels):
            print(line, flush=True)
    cases = [case for case in own.cases if case.kernel in kernels]
    if any(case in own.times for case in cases):
        counting = request.model_copy(update={"studies": [bench_study.NAME], "evidence": True})
        status = snakemake.run("collected", counting) or status
        print(*bench_table.bounds(load_results.load_run(run)[0], kernels), sep="\n")
    print(f"Run: {run_folders.label(run)}")
    return status if all(case in own.times for case in cases) else FAILED


def _forget_earlier_times(device: Device) -> None:
    """Removes working files, so that the workflow measures again. Runs keep their own copies.

    The peers' files stay for a while, unless the card was disturbed as they were timed.
    """
    series = locations.results_folder() / device.slug / ".work"
    for folder in series.glob(f"*/{bench_study.NAME}*-*"):
        study = folder.name.rpartition("-")[0]
        if study == bench_study.NAME or (
            study == bench_study.PEER_STUDY and not _is_recent(folder)
        ):
            shutil.rmtree(folder)


def _is_recent(folder: Path) -> bool:
    if (
        not (record := folder / RECORD).exists()
        or time.time() - record.stat().st_mtime > PEERS_KEPT_S
    ):
        return False
    conditions = StudyRecord.model_validate_json(record.read_bytes()).conditions
    return not any(seen.throttle_reasons or seen.other_processes for seen in conditions)
