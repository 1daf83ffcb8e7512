"""`tune`: a study of launch shapes, and the library's table from its times."""

from pathlib import Path

import pandas as pd

from reduction_lab.core import tables
from reduction_lab.core.device import Device
from reduction_lab.core.errors import progress
from reduction_lab.core.files import write_atomically
from reduction_lab.measure import tabulating, tuning
from reduction_lab.pipeline import planning
from reduction_lab.pipeline.goal import Goal
from reduction_lab.pipeline.plan import PlannedStudy
from reduction_lab.pipeline.request import Request
from reduction_lab.store import run_folders
from reduction_lab.store.load_results import TEXT
from reduction_lab.store.manifest import TUNE


class Tuning(Goal):
    def __init__(self, request: Request, devices: list[Device]) -> None:
        own = Request(processes=tuning.PROCESSES, evidence=False, fresh=request.fresh)
        studies = {device: {TUNE: tuning.study(device)} for device in devices}
        super().__init__(planning.plan_studies(studies, own, TUNE))

    def finish(self, succeeded: bool) -> None:
        if succeeded:
            searches = [_write_search(study) for study in self.plan.studies()]
            print(*searches, sep="\n")
            write_table(searches)


def _write_search(study: PlannedStudy) -> Path:
    tabulating.require_right(tables.read_csv(study.folder / run_folders.CASES, TEXT))
    table = tuning.search_table(study.plan, pd.read_csv(study.folder / run_folders.SAMPLES))
    name = f"{study.card.device.slug}-{study.card.series}-{study.fingerprint.digest}.csv"
    write_atomically(path := study.card.home.with_name("tuning") / name, tables.to_csv(table))
    return path


def write_table(searches: list[Path]) -> None:
    print(tuning.write_table(searches))
    progress("The next build uses this table. `measure frontier` shows what it gives.")
