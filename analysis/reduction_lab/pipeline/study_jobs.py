"""What each rule does for one study on one card. None replaces a measurement, even if forced."""

import dataclasses
import gzip
import json
import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from reduction_lab.core import tables
from reduction_lab.core.errors import LabError, progress
from reduction_lab.core.files import write_atomically
from reduction_lab.measure import tabulating, timing, user_kernels
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence import code, counters, sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.pipeline.card_work import CardWork
from reduction_lab.store import run_folders
from reduction_lab.store.load_results import TEXT
from reduction_lab.store.manifest import BENCH, StudyRecord, provenance
from reduction_lab.study import kernel_files, study_files

STAGES = {"code": code.collect, "counters": counters.collect, "sanitizer": sanitizer.collect}
SWEEP_MS = 100  # for each kernel, after the sizes that are always tried
_MANIFESTS = threading.Lock()


@dataclasses.dataclass(frozen=True)
class StudyJobs:
    card: CardWork
    plan: StudyPlan
    log: Path = Path(os.devnull)

    def write_plan(self, cases: str, study: str) -> None:
        write_atomically(Path(cases), json.dumps(self.plan.entries(), indent=1))
        if not Path(study).exists():
            write_atomically(Path(study), study_files.as_yaml(self.plan.study))

    def time(self, cases: str, output: str, index: int) -> None:
        step = f"process {index + 1} of {self.card.setup.processes}"
        planned = _json(cases)
        if self.plan.untried:
            earlier = [_json(str(file)) for file in Path(output).parent.glob("process-*.json")]
            self._measure(
                step, output, lambda d: user_kernels.time(d, self.plan, planned, index, earlier)
            )
            return
        if index == 0 and self.plan.scope != BENCH:
            planned = [case | {"sweep_ms": SWEEP_MS} for case in planned]
        self._measure(step, output, lambda d: timing.time_cases(d, planned, index))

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
        with _MANIFESTS:
            device = self.card.manifest.gpu
        progress(f"{device.slug}: {self.plan.name}: {step}")
        return Driver(self.card.build, self.card.device, self.log)

    def _require_same_sources(self) -> None:
        if changed := kernel_files.changed_since(self.card.sources[self.plan.name]):
            raise LabError(f"{changed[0]} changed during the run. Run the command again.")

    def tabulate(
        self, planned: str, given: list[str], cases: str, samples: str, record: str
    ) -> None:
        processes = [_json(path) for path in given]
        table = tabulating.cases_table(_json(planned), processes)
        times = tables.to_csv(tabulating.samples_table(table, processes))
        made = StudyRecord(
            **max((process["made"] for process in processes), key=lambda made: str(made["date"])),
            sources=self.card.sources[self.plan.name],
            module_options={m.name: list(m.options) for m in self.plan.modules() if m.options},
            conditions=[process["conditions"] for process in processes if "conditions" in process],
            files={},
        )
        write_atomically(Path(cases), tables.to_csv(table))
        write_atomically(Path(samples), gzip.compress(times.encode(), mtime=0))
        write_atomically(Path(record), made.model_dump_json())

    def examine(self, stage: str, cases: str, output: str, gap: str) -> None:
        """Takes the cases that no earlier table has. If the tool cannot run, `gap` says why."""
        earlier = self.card.folder(self.plan.name).rglob(Path(output).name)
        fullest = max(earlier, key=lambda path: path.stat().st_size, default=None)
        taken = [tables.read_csv(fullest, TEXT)] if fullest and fullest.stat().st_size else []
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
        write_atomically(Path(gap), why)

    def collect(self, record: str, files: list[str], output: str, gaps: Sequence[str] = ()) -> None:
        """Puts the study in the run, and then fails if it shows a kernel to be wrong."""
        name, run = self.plan.name, self.card.run
        with _MANIFESTS:
            manifest = self.card.manifest
            own = manifest.studies.get(name) or StudyRecord.model_validate(_json(record))
            for file in (Path(file) for file in files if Path(file).stat().st_size):
                if file.name not in own.files or file.stem == "counters":  # these can grow
                    own.files |= run_folders.store(run, name, file)
            reasons = own.gaps | {Path(gap).stem: Path(gap).read_text() for gap in gaps}
            own.gaps = {stage: why for stage, why in reasons.items() if why}
            manifest.studies[name] = own
            run_folders.write_manifest(run, manifest)
        cases = tables.read_csv(run / name / run_folders.CASES, TEXT)
        if self.plan.scope != BENCH:  # `bench` says so in its table
            tabulating.require_right(cases)
        if gaps and "sanitizer.csv" in own.files:
            findings = tables.read_csv(run / name / "sanitizer.csv", TEXT)
            if faults := sanitizer.faults(cases.merge(findings, on="case").to_dict("records")):
                raise LabError("compute-sanitizer found faults:\n  " + "\n  ".join(faults))
        write_atomically(Path(output), own.model_dump_json())


def _json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
