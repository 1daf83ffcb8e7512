"""What the rules do for one study on one card. None replaces a measurement, even if forced."""

import dataclasses
import gzip
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from reduction_lab.core import tables, working_files
from reduction_lab.core.errors import LabError, progress
from reduction_lab.machine.telemetry import Conditions
from reduction_lab.measure import precompiling, tabulating, timing, user_kernels
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.planning import Entry
from reduction_lab.pipeline import evidence_jobs
from reduction_lab.pipeline.plan import (
    LOAD,
    PRECOMPILE,
    PRELOAD,
    RECORD,
    TIME,
    UNTIMED,
    PlannedStudy,
)
from reduction_lab.store import outside_files, run_folders
from reduction_lab.store.manifest import BENCH, TUNE, StudyRecord, provenance
from reduction_lab.study import kernel_files, study_files

SWEEP_MS = 100  # for each kernel, after the sizes that are always tried
STAGED_SWEEP_MS = 20  # a kernel has many staged forms, which share its code
CORES_TO_PRELOAD = 8  # a smaller host has no idle cores for it, and may lack the memory


@dataclasses.dataclass(frozen=True)
class StudyJobs:
    study: PlannedStudy
    driver: Driver
    on_piece: Callable[[float], None]
    """Is given the share of the job that a process has just finished."""

    def do(self, step: str) -> None:
        if step in (PRELOAD, PRECOMPILE, LOAD):
            self._get_ready(step)
            self.study.output(step).touch()
        elif step == TIME:
            self._time()
        elif not working_files.is_whole(self.study.output(step)):
            evidence_jobs.examine(self.study, step, self.driver)

    def _get_ready(self, step: str) -> None:
        driver, planned = self.driver, self.study.plan.entries()
        jobs = self._jobs(planned, range(self.study.card.setup.processes))
        if step == PRECOMPILE:
            precompiling.precompile(driver, planned)
        elif step == LOAD:
            driver.load(timing.first_launches(driver, jobs))
        elif driver.is_roomy and len(os.sched_getaffinity(0)) >= CORES_TO_PRELOAD:
            driver.preload(
                precompiling.launches(driver, planned) + timing.first_launches(driver, jobs)
            )

    def _jobs(self, planned: list[Entry], indices: Iterable[int]) -> dict[int, list[Entry]]:
        """The cases of each process. The first also tries other sizes."""
        plan = self.study.plan
        swept = [
            entry | {"sweep_ms": STAGED_SWEEP_MS if case.imposed else SWEEP_MS}
            for case, entry in zip(plan.cases, planned, strict=True)
        ]
        first = planned if plan.scope in (BENCH, TUNE) else swept
        return {index: planned if index else first for index in indices}

    def _time(self) -> None:
        study, plan = self.study, self.study.plan
        if study.is_timed():
            return
        if not working_files.is_whole(as_measured := study.folder / run_folders.STUDY):
            working_files.write(as_measured, study_files.as_yaml(plan.study))
        planned, pieces = plan.entries(), study.pieces
        left = [index for index, piece in enumerate(pieces) if not working_files.is_whole(piece)]
        if left and pieces[left[-1]].name == UNTIMED:
            self._keep(left.pop(), timing.check_cases(self.driver, planned))
        if plan.untried:
            for index in left:
                earlier = [*map(_json, pieces[:index])]
                self._keep(index, user_kernels.time(self.driver, plan, planned, index, earlier))
        elif left:
            jobs = self._jobs(planned, left)
            timing.time_processes(self.driver, jobs, self._keep)
            # What has disturbed every process is likely to go on, so that is left to the user.
            again = {index: own for index, own in jobs.items() if _was_disturbed(pieces[index])}
            if 0 < len(again) < study.card.setup.processes:
                progress(f"{study.name}: the GPU was slowed or shared, so a part is timed again.")
                timing.time_processes(self.driver, again, self._keep)
        self._tabulate(planned)

    def _keep(self, index: int, process: timing.Process) -> None:
        # A compiled kernel is named by its sources, but Python reads its files as it runs.
        sources = self.study.fingerprint.sources.items()
        if changed := kernel_files.changed_since({k: v for k, v in sources if k.endswith(".py")}):
            raise LabError(f"{changed[0]} changed during the run. Run the command again.")
        content = json.dumps(process | {"made": provenance().model_dump()})
        working_files.write(self.study.pieces[index], content)
        self.on_piece(1 / len(self.study.pieces))

    def _tabulate(self, planned: list[Entry]) -> None:
        study = self.study
        processes = [*map(_json, study.pieces)]
        table = tabulating.cases_table(planned, processes)
        times = tables.to_csv(tabulating.samples_table(table, processes))
        made = StudyRecord(
            **max((process["made"] for process in processes), key=lambda made: str(made["date"])),
            sources=study.fingerprint.sources,
            outside=outside_files.digest_of(study.fingerprint.outside),
            module_options={m.name: list(m.options) for m in study.plan.modules() if m.options},
            conditions=[process["conditions"] for process in processes if "conditions" in process],
            files={},
        )
        working_files.write(study.folder / run_folders.CASES, tables.to_csv(table))
        packed = gzip.compress(times.encode(), mtime=0)
        working_files.write(study.folder / run_folders.SAMPLES, packed)
        working_files.write(study.folder / RECORD, made.model_dump_json())


def _was_disturbed(piece: Path) -> bool:
    return Conditions(**_json(piece)["conditions"]).is_disturbed


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
