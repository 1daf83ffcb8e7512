"""What each rule does for one study on one card. None replaces a measurement, even if forced."""

import dataclasses
import gzip
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from reduction_lab.core import tables
from reduction_lab.core.errors import LabError, progress
from reduction_lab.measure import precompiling, tabulating, timing, user_kernels
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence import code, counters, sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import Entry
from reduction_lab.pipeline import working_files
from reduction_lab.pipeline.plan import PRECOMPILE, RECORD, TIME, UNTIMED, PlannedStudy
from reduction_lab.store import outside_files, run_folders
from reduction_lab.store.load_results import TEXT
from reduction_lab.store.manifest import BENCH, TUNE, StudyRecord, provenance
from reduction_lab.study import kernel_files, study_files

STAGES = {"code": code.collect, "counters": counters.collect, "sanitizer": sanitizer.collect}
SWEEP_MS = 100  # for each kernel, after the sizes that are always tried


@dataclasses.dataclass(frozen=True)
class StudyJobs:
    study: PlannedStudy
    driver: Driver
    on_piece: Callable[[float], None]
    """Is given the share of the job that a process has just finished."""

    def do(self, step: str) -> None:
        if step == PRECOMPILE:
            precompiling.precompile(self.driver, self.study.plan.entries())
            self.study.output(step).touch()
        elif step == TIME:
            self._time()
        elif not working_files.is_whole(self.study.output(step)):
            self._examine(step)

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
            swept = [case | {"sweep_ms": SWEEP_MS} for case in planned]
            first = planned if plan.scope in (BENCH, TUNE) else swept
            timing.time_processes(
                self.driver, {i: planned if i else first for i in left}, self._keep
            )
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

    def _examine(self, stage: str) -> None:
        """Takes the cases that no earlier table has, or notes why the tool cannot run."""
        study, plan, output = self.study, self.study.plan, self.study.output(stage)
        earlier = filter(working_files.is_whole, sorted(study.folder.rglob(output.name)))
        found = (tables.read_csv(path, TEXT) for path in earlier)
        usable = [table for table in found if set(plan.own_columns(stage)) <= set(table)]
        taken = [max(usable, key=len)] if usable else []
        done = {name for table in taken for name in table["case"]}
        cases = tables.read_csv(study.folder / run_folders.CASES, TEXT)
        rows: dict[str, Any] = {row["case"]: row for row in cases.to_dict("records")}
        wanted = plan.counted_cases() if stage == "counters" else plan.cases
        if plan.untried:
            wanted = [case for case in plan.counted_cases() if rows[case.name]["status"] == "ok"]
        ran = {c: rows[c.name] for c in wanted if rows[c.name]["status"] != "skipped"}
        missing = {case: row for case, row in ran.items() if case.name not in done}
        try:
            if missing or not taken:
                taken.append(STAGES[stage](self.driver, plan, missing))
        except Unavailable as reason:
            study.gaps[stage] = str(reason)
            progress(f"No {stage} for {plan.name}: {reason}")
            output.touch()  # with no digest, so the next command tries again
        else:
            working_files.write(output, tables.to_csv(pd.concat(taken)))


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())
