"""The steps of `bench` around the rules: from a user's files to a plan, and on to a table."""

import concurrent.futures
import contextlib
import dataclasses
import datetime
import itertools
import os
import shutil
from pathlib import Path

from reduction_lab.core import locations, locks
from reduction_lab.core.device import NOMINAL_DEVICE, Device
from reduction_lab.core.errors import LabError, at, progress, show
from reduction_lab.machine.toolchain import newest_cccl
from reduction_lab.measure import python_host, setup
from reduction_lab.measure.planning import Module
from reduction_lab.measure.programs import Programs
from reduction_lab.pipeline import planning
from reduction_lab.pipeline.goal import Goal
from reduction_lab.pipeline.plan import PlannedStudy, record_in
from reduction_lab.pipeline.request import FEW_PROCESSES, Request
from reduction_lab.pipeline.runs import Run
from reduction_lab.render import bench_table
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.manifest import BENCH
from reduction_lab.study import bench_study, own_files, tasks, validation
from reduction_lab.study.bench_study import Setting, UserKernel
from reduction_lab.study.cases import resolve
from reduction_lab.study.entries import choosing
from reduction_lab.study.entries.choosing import Launch

PEERS_KEPT_S = 3600
ROW_LENGTH = "1024"
MAX_FILES = MAX_SIZES = 32


@dataclasses.dataclass(frozen=True)
class Staged:
    kernels: dict[str, UserKernel]
    setting: Setting
    whole: bool
    """False if a file or an entry point was left out for a mistake."""


def holding_the_stage() -> contextlib.AbstractContextManager[None]:
    return locks.hold(_stage().with_suffix(".lock"), "bench")


def _stage() -> Path:
    return locations.build_folder() / "bench"


def stage(request: Request, device: Device) -> Staged:
    """Makes each entry point a kernel that the workflow can find, and prints the mistakes."""
    setting, launch = _setting(request, device), _launch(request)
    files = [Path(file) for file in request.files]
    kernels, mistakes = bench_study.stage(_stage(), files, _entries(request), launch)
    for mistake in mistakes:
        progress(f"error: {mistake}")
    if launch != Launch() and not mistakes and not any(k.launch for k in kernels.values()):
        raise LabError("--block and its options are for a __global__ kernel, named by --entry.")
    os.environ[locations.STAGE] = str(_stage())
    return Staged(kernels, setting, not mistakes)


class Benching(Goal):
    """The table comes first, and the counters are taken while the user reads it."""

    def __init__(self, request: Request, device: Device, for_real: bool) -> None:
        if not request.files:
            raise LabError("Name the files to time, as in `--config files=sum.cu`.")
        staged = stage(request, device)
        self.kernels, self.timed = staged.kernels, [staged.whole]
        if for_real:
            _forget_earlier_times(device)
            self.kernels = _compiled(staged.kernels, device)
            self.timed.append(len(self.kernels) == len(staged.kernels))
        if not self.kernels:
            raise LabError("Nothing was timed.")
        torch, newest_cub = python_host.has("torch"), bool(newest_cccl())
        bench_study.write(_stage(), self.kernels, staged.setting, torch, newest_cub)
        studies = validation.load([bench_study.NAME, bench_study.PEER_STUDY])
        own = Request(processes=FEW_PROCESSES, evidence=request.evidence)
        super().__init__(planning.plan_studies({device: studies}, own, BENCH))
        [self.card] = self.plan.cards
        self.card.studies[bench_study.PEER_STUDY].stages = ()
        self.run = Run(self.card)

    def advance(self, study: PlannedStudy, left: set[str]) -> None:
        studies = self.card.studies.values()
        if self.run.folder or not all(one.is_timed() for one in studies):
            return
        run = self.run.store(studies)
        assert run
        own, peers = load_results.load_run(run)
        for part in (bench_table.table, bench_table.notes, bench_table.rungs):
            for line in part(own, peers, self.kernels):
                show(line)
        self.timed += [case in own.times for case in own.cases if case.kernel in self.kernels]

    def finish(self, succeeded: bool) -> None:
        if not self.run.folder:
            return
        self.run.store(self.card.studies.values())
        for line in bench_table.bounds(load_results.load_run(self.run.folder)[0], self.kernels):
            show(line)
        show(f"Run: {run_folders.label(self.run.folder)}")
        if not all(self.timed):
            raise LabError("A kernel got no time; see above.")


def _compiled(kernels: dict[str, UserKernel], device: Device) -> dict[str, UserKernel]:
    """One that does not compile is left out of the study, so that the others go on."""
    programs = Programs(setup.build_for(device))

    def compiles(name: str) -> bool:
        try:
            if not own_files.is_python(kernels[name].file):
                if not programs.module(Module(name)).exists():
                    progress(f"Compiling {name}")
                programs.compile(Module(name))
        except LabError as error:
            progress(f"error: {error}")
            return False
        return True

    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(itertools.compress(kernels.items(), pool.map(compiles, kernels)))


def _entries(request: Request) -> list[str]:
    entries = list(dict.fromkeys(entry.strip() for entry in request.entry))
    if len(entries) > MAX_FILES:
        raise LabError(f"The limit is {MAX_FILES} uses of --entry.")
    for entry in entries:
        if not choosing.NAME.fullmatch(entry):
            raise LabError(
                f"--entry: '{entry}' is not a name, such as sum or 'ns::sum<float, 256>'"
            )
    return entries


def _launch(request: Request) -> Launch:
    sizes = {}
    for key, most in (("block", 1024), ("per_block", 2**31 - 1), ("grid", 2**31 - 1)):
        if (text := getattr(request, key)) is not None:
            with at(f"--{key.replace('_', '-')}"):
                sizes[key] = resolve("n", text, NOMINAL_DEVICE)
                if not 1 <= sizes[key] <= most:
                    raise LabError(f"it must be from 1 to {most}, not {text}")
    if request.partials and request.task not in ("sum", "min", "max", "dot"):
        raise LabError("--partials is for the tasks sum, min, max and dot.")
    return Launch(**sizes, partials=request.partials)


def _setting(request: Request, device: Device) -> Setting:
    if len(request.files) > MAX_FILES or len(request.sizes) > MAX_SIZES:
        raise LabError(f"The limit is {MAX_FILES} files and {MAX_SIZES} sizes.")
    with at("--n"):
        sizes = sorted({resolve("n", size, device) for size in request.sizes})
        if not sizes[0]:
            raise LabError("a size is at least 1")
    task, length = request.task, request.length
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
    return Setting(task, request.dtype, sizes, length)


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
    if not (record := record_in(folder)):
        return False
    age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(record.date)
    disturbed = any(seen.throttle_reasons or seen.other_processes for seen in record.conditions)
    return age.total_seconds() <= PEERS_KEPT_S and not disturbed
