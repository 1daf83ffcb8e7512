"""`measure`: storing each study as it finishes, and saying what it shows."""

from collections.abc import Iterator
from pathlib import Path

from reduction_lab.core import tables
from reduction_lab.core.device import Device
from reduction_lab.core.errors import LabError, progress, show
from reduction_lab.measure import tabulating
from reduction_lab.measure.evidence import sanitizer
from reduction_lab.pipeline import planning
from reduction_lab.pipeline.goal import Goal
from reduction_lab.pipeline.plan import TIME, PlannedStudy
from reduction_lab.pipeline.request import Request
from reduction_lab.pipeline.runs import Run
from reduction_lab.render import terminal
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.load_results import TEXT


class Measuring(Goal):
    def __init__(self, request: Request, devices: list[Device]) -> None:
        super().__init__(planning.plan_measure(request, devices))
        self.named = request.studies
        self.runs = {card: Run(card) for card in self.plan.cards}
        self.answered: set[PlannedStudy] = set()

    def begin(self) -> None:
        for run in self.runs.values():
            run.resume()

    def advance(self, study: PlannedStudy, left: set[str]) -> None:
        run = self.runs[study.card].store([study])
        if run and not left & {TIME, *study.plan.deciding_stages()}:
            self._answer(run, study)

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
            page = report.write_report(subject := report.subject_of([run]))
            show(f"{report.verdicts(subject, self.named)}Report: {page}")
        if faults:
            raise LabError("\n".join(faults))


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
