"""`measure`: storing each study as it finishes, and saying what it shows."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from reduction_lab.core import tables
from reduction_lab.core.device import Device
from reduction_lab.core.errors import LabError, progress, show
from reduction_lab.measure import lane_traces, tabulating
from reduction_lab.measure.evidence import sanitizer
from reduction_lab.pipeline import estimate, planning
from reduction_lab.pipeline.goal import Goal
from reduction_lab.pipeline.plan import TIME, CardPlan, PlannedStudy, record_in
from reduction_lab.pipeline.request import Request
from reduction_lab.pipeline.runs import Run
from reduction_lab.render import terminal
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.load_results import TEXT

if TYPE_CHECKING:
    from reduction_lab.render.pages.report import Subject

_DRAFTING = ThreadPoolExecutor(1, initializer=os.nice, initargs=(10,))  # it yields to the jobs


class Measuring(Goal):
    def __init__(self, request: Request, devices: list[Device], for_real: bool) -> None:
        super().__init__(planning.plan_measure(request, devices))
        for card in self.plan.cards if for_real else []:
            _forget_the_disturbed(card)
        self.named = request.studies
        self.runs = {card: Run(card) for card in self.plan.cards}
        self.answered: set[PlannedStudy] = set()
        self.untimed = {study for study in self.plan.studies() if TIME in study.steps}
        self.drafts: dict[Path, Future[Subject]] = {}

    def begin(self) -> None:
        for run in self.runs.values():
            run.resume()
        if said := estimate.in_words(self.plan):
            progress(said)

    def advance(self, study: PlannedStudy, left: set[str]) -> None:
        run = self.runs[study.card].store([study])
        if run and not left & {TIME, *study.plan.deciding_stages()}:
            self._answer(run, study)
        was_timing = bool(self.untimed)
        self.untimed -= {study} if TIME not in left else set()
        if was_timing and not self.untimed and study.stages and len(os.sched_getaffinity(0)) > 1:
            # The counters leave most cores idle, and most of the report does not depend on them.
            for folder in filter(None, (own.folder for own in self.runs.values())):
                self.drafts[folder] = _DRAFTING.submit(_draft, folder)

    def _answer(self, run: Path, study: PlannedStudy) -> None:
        if study not in self.answered:
            self.answered.add(study)
            result = load_results.load_study(run, study.name, study.plan.study)
            card = f"{study.card.device.name}: " * (len(self.runs) > 1)
            if lines := [*terminal.answer(result)]:
                show(card + "\n".join(lines) + "\n")

    def stop(self) -> None:
        for card, run in self.runs.items():
            run.store(card.studies.values())

    def finish(self, succeeded: bool) -> None:
        """Reports what has finished, and then fails if that shows a wrong kernel."""
        from reduction_lab.render.pages import report  # matplotlib takes a second to load

        faults: list[str] = []
        for card, own in self.runs.items():
            if not (run := own.store(card.studies.values())):
                continue
            for study in filter(PlannedStudy.is_timed, card.studies.values()):
                self._answer(run, study)
                faults += _faults(run, study.name)
            progress("Drawing the report")
            draft = self.drafts.get(run)
            is_drafted = draft and not draft.exception()
            subject = (
                draft.result().read_again(run) if draft and is_drafted else report.subject_of([run])
            )
            page = report.write_report(subject)
            show(f"{report.verdicts(subject, self.named)}Report: {page}")
        if faults:
            raise LabError("\n".join(faults))


def _forget_the_disturbed(card: CardPlan) -> None:
    """So that they are measured again. An unfinished run goes on first, and runs keep their own."""
    if not all(study.is_timed() for study in card.studies.values()):
        return
    for study in card.studies.values():
        record = record_in(study.folder)
        if record and any(seen.is_disturbed for seen in record.conditions):
            progress(f"{study.name} is measured again, since the GPU was slowed or shared.")
            shutil.rmtree(study.folder)


def _draft(run: Path) -> "Subject":
    """This fills the caches of figures and effects."""
    from reduction_lab.render.pages import report

    report.page_of(subject := report.subject_of([run]), run, lane_traces.kept())
    return subject


def _faults(run: Path, study: str) -> Iterator[str]:
    cases = tables.read_csv(run / study / run_folders.CASES, TEXT)
    try:
        tabulating.require_right(cases)
    except LabError as wrong:
        yield f"{study}: {wrong}"
    if (file := run / study / "sanitizer.csv").exists():
        findings = cases.merge(tables.read_csv(file, TEXT), on="case").to_dict("records")
        if faults := sanitizer.faults(findings):
            yield f"{study}: compute-sanitizer found faults:\n  " + "\n  ".join(faults)
