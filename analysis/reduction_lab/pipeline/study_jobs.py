"""What each rule does for one study on one card. None replaces a measurement, even if forced."""

import contextlib
import dataclasses
import gzip
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from reduction_lab.core import tables
from reduction_lab.core.errors import LabError, progress
from reduction_lab.core.files import write_atomically
from reduction_lab.measure import precompiling, tabulating, timing, tuning, user_kernels
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence import code, counters, sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.pipeline import reporting
from reduction_lab.pipeline.plan import ERROR, CardPlan, read_plan
from reduction_lab.store.load_results import TEXT
from reduction_lab.store.manifest import BENCH, TUNE, StudyRecord, provenance
from reduction_lab.study import kernel_files, study_files

STAGES = {"code": code.collect, "counters": counters.collect, "sanitizer": sanitizer.collect}
SWEEP_MS = 100  # for each kernel, after the sizes that are always tried


@dataclasses.dataclass(frozen=True)
class StudyJobs:
    card: CardPlan
    plan: StudyPlan
    log: Path = Path(os.devnull)

    def write_cases(self, cases: str, study: str) -> None:
        write_atomically(Path(cases), json.dumps(self.plan.entries(), indent=1))
        if not Path(study).exists():
            write_atomically(Path(study), study_files.as_yaml(self.plan.study))

    def time(self, cases: str, processes_before: list[str], output: str) -> None:
        index = len(processes_before)
        step = f"process {index + 1} of {self.card.setup.processes}"
        planned = _json(cases)
        if self.plan.untried:
            earlier = [_json(file) for file in processes_before]
            self._measure(
                step, output, lambda d: user_kernels.time(d, self.plan, planned, index, earlier)
            )
            return
        if index == 0 and self.plan.scope not in (BENCH, TUNE):
            planned = [case | {"sweep_ms": SWEEP_MS} for case in planned]

        def take(driver: Driver) -> timing.Process:
            if index == 0:
                precompiling.precompile(driver, planned)
            return timing.time_cases(driver, planned, index)

        self._measure(step, output, take)

    def check(self, cases: str, output: str) -> None:
        self._measure("untimed cases", output, lambda d: timing.check_cases(d, _json(cases)))

    def _measure(self, step: str, output: str, take: Callable[[Driver], timing.Process]) -> None:
        if not Path(output).exists():
            process = take(self._begin(step))
            self._require_same_sources()
            write_atomically(
                Path(output), json.dumps(process | {"made": provenance().model_dump()})
            )

    def _begin(self, step: str) -> Driver:
        progress(f"{self.card.device.slug}: {self.plan.name}: {step}")
        return Driver(self.card.build, self.card.device, self.log, self.card.exclusive)

    @property
    def _sources(self) -> dict[str, str]:
        return self.card.studies[self.plan.name].sources

    def _require_same_sources(self) -> None:
        if changed := kernel_files.changed_since(self._sources):
            raise LabError(f"{changed[0]} changed during the run. Run the command again.")

    def tabulate(
        self, planned: str, given: list[str], cases: str, samples: str, record: str
    ) -> None:
        processes = [_json(path) for path in given]
        table = tabulating.cases_table(_json(planned), processes)
        times = tables.to_csv(tabulating.samples_table(table, processes))
        made = StudyRecord(
            **max((process["made"] for process in processes), key=lambda made: str(made["date"])),
            sources=self._sources,
            module_options={m.name: list(m.options) for m in self.plan.modules() if m.options},
            conditions=[process["conditions"] for process in processes if "conditions" in process],
            files={},
        )
        write_atomically(Path(cases), tables.to_csv(table))
        write_atomically(Path(samples), gzip.compress(times.encode(), mtime=0))
        write_atomically(Path(record), made.model_dump_json())

    def examine(self, stage: str, cases: str, output: str, skip_reason: str) -> None:
        """Takes the cases that no earlier table has, or writes why the tool cannot run."""
        earlier = self.card.folder(self.plan.name).rglob(Path(output).name)
        found = (tables.read_csv(path, TEXT) for path in sorted(earlier) if path.stat().st_size)
        usable = [table for table in found if set(self.plan.own_columns(stage)) <= set(table)]
        taken = [max(usable, key=len)] if usable else []
        done = {name for table in taken for name in table["case"]}
        rows: dict[str, Any] = {
            r["case"]: r for r in tables.read_csv(cases, TEXT).to_dict("records")
        }
        wanted = self.plan.counted_cases() if stage == "counters" else self.plan.cases
        if self.plan.untried:
            wanted = [
                case for case in self.plan.counted_cases() if rows[case.name]["status"] == "ok"
            ]
        ran = {c: rows[c.name] for c in wanted if rows[c.name]["status"] != "skipped"}
        missing, why = {case: row for case, row in ran.items() if case.name not in done}, ""
        try:
            if (missing or not taken) and not (stage == "sanitizer" and self.plan.scope):
                taken.append(STAGES[stage](self._begin(stage), self.plan, missing))
                self._require_same_sources()
        except Unavailable as reason:
            progress(f"No {stage} for {self.plan.name}: {(why := str(reason))}")
        write_atomically(Path(output), tables.to_csv(pd.concat(taken)) if taken else "")
        write_atomically(Path(skip_reason), why)

    def search(self, cases: str, samples: str, output: str) -> None:
        tabulating.require_right(tables.read_csv(cases, TEXT))
        table = tuning.search_table(self.plan, pd.read_csv(samples))
        write_atomically(Path(output), tables.to_csv(table))


@contextlib.contextmanager
def of_study(plan: str, wildcards: Any, log: Sequence[str] = ()) -> Iterator[StudyJobs]:
    card, name = read_plan(str(plan)).card(wildcards.series), wildcards.get("study", TUNE)
    with reporting.job(log, card.folder(name) / ERROR):
        yield StudyJobs(card, card.plans[name], *map(Path, log))


def _json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
