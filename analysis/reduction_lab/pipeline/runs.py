"""From finished working folders to a run. Snakemake may delete any output, so no run is one."""

import contextlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from reduction_lab.core import tables, working_files
from reduction_lab.core.errors import LabError, progress
from reduction_lab.core.files import digest
from reduction_lab.measure.fingerprints import fingerprint
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.pipeline.plan import TIME, TIMINGS, CardPlan, PlannedStudy, record_in
from reduction_lab.store import outside_files, run_folders
from reduction_lab.store.load_results import TEXT
from reduction_lab.store.manifest import Manifest, StudyRecord, read_manifest, was_edited
from reduction_lab.study import validation


class Run:
    """A card's run. The newest with the same set-up goes on, if all its studies are unchanged."""

    def __init__(self, card: CardPlan) -> None:
        self.card = card
        self.folder: Path | None = None
        """Known once something has been stored."""
        self._earlier = _newest_like(card)
        self._stored = read_manifest(self._earlier).studies if self._earlier else {}
        self._fingerprints = {}
        for name in self._stored:
            with contextlib.suppress(LabError, OSError):
                self._fingerprints[name] = _fingerprint(card, name)

    def _unchanged(self) -> dict[str, str]:
        """The fingerprints of the earlier run's studies that need not be measured again."""
        return {
            name: known
            for name, known in self._fingerprints.items()
            if (record := record_in(self.card.folder(name, known)))
            and record.date == self._stored[name].date
        }

    def _continued(self) -> Path | None:
        is_current = self._stored and self._unchanged().keys() == self._stored.keys()
        return self._earlier if is_current else None

    def resume(self) -> None:
        """Says what is being continued, and restores any damaged file of that run."""
        card, remedy = self.card, "To measure everything again, add --fresh."
        unfinished = [study for study in card.studies.values() if TIME in study.steps]
        if run := self._continued():
            self._repair(run)
            progress(f"Continuing {run_folders.label(run)}. {remedy}")
        elif any(piece.exists() for study in unfinished for piece in study.pieces):
            progress(f"Continuing the unfinished run on {card.device.slug}. {remedy}")

    def _repair(self, run: Path) -> None:
        for name, record in self._stored.items():
            for file, stored in record.files.items():
                try:
                    run_folders.read_bytes(run, name, record, file)
                except LabError as damage:
                    copies = self.card.folder(name, self._fingerprints[name]).rglob(file)
                    original = next((c for c in copies if digest(c.read_bytes()) == stored), None)
                    if not original:
                        raise LabError(f"{damage} Measure again with --fresh.") from None
                    run_folders.store(run, name, original)
                    progress(f"warning: {damage} It has been restored from the working files.")

    def store(self, studies: Iterable[PlannedStudy]) -> Path | None:
        """Adds what those studies have finished, and gives the run. With nothing, there is none."""
        if not (timed := [study for study in studies if study.is_timed()]):
            return self.folder
        if not self.folder and (run := self._continued()):
            with contextlib.suppress(LabError):
                self._repair(run)
                self.folder = run
        if self.folder:
            self._write(timed, self.folder, read_manifest(self.folder))
        else:
            self.folder = self._start(timed)
        return self.folder

    def _start(self, timed: list[PlannedStudy]) -> Path:
        card, stamp = self.card, re.sub(r"\D", "", self.card.started.date)
        name = f"{stamp[:8]}-{stamp[8:14]}-{digest(card.started.date + card.setup.card)[:4]}"
        manifest = Manifest(**card.started.model_dump(), gpu=card.device, setup=card.setup)
        draft = card.home / f".{name}"
        try:
            if self._earlier:
                self._carry_over(self._earlier, draft, manifest)
            self._write(timed, draft, manifest)
            return draft.rename(card.home / name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _carry_over(self, earlier: Path, run: Path, manifest: Manifest) -> None:
        for name, known in self._unchanged().items():
            with contextlib.suppress(LabError):  # a damaged study is not carried over
                run_folders.copy_studies(earlier, run, [(name, self._stored[name])])
                manifest.studies[name], manifest.planned[name] = self._stored[name], known
        if manifest.studies:
            progress(f"Unchanged, so kept from {earlier.name}: {', '.join(manifest.studies)}.")

    def _write(self, timed: list[PlannedStudy], run: Path, manifest: Manifest) -> None:
        planned = self.card.studies
        if gone := manifest.planned.keys() - manifest.studies.keys() - planned.keys():
            for name in gone - validation.load_valid().keys():
                del manifest.planned[name]
        manifest.planned |= {name: study.fingerprint.digest for name, study in planned.items()}
        for study in timed:
            if study.name not in manifest.studies and (made := record_in(study.folder)):
                outside_files.remember(self.card.home, study.fingerprint.outside)
                manifest.studies[study.name] = made
                for name in TIMINGS:
                    made.files |= run_folders.store(run, study.name, study.folder / name)
            _add_evidence(study, run, manifest.studies[study.name])
        run_folders.write_manifest(run, manifest)


def _add_evidence(study: PlannedStudy, run: Path, record: StudyRecord) -> None:
    record.gaps |= study.gaps
    for stage in study.stages:
        if not working_files.is_whole(table := study.output(stage)):
            continue
        record.gaps.pop(stage, None)
        if table.name not in record.files:
            record.files |= run_folders.store(run, study.name, table)
        elif digest(table.read_bytes()) != record.files[table.name]:
            _extend(table, run, study.name, record)


def _extend(table: Path, run: Path, study: str, record: StudyRecord) -> None:
    """A stored table only ever gains rows and columns."""
    stored = tables.read_csv(run_folders.open_text(run, study, record, table.name), TEXT)
    new = tables.read_csv(table, TEXT)
    if {*new.columns} <= {*stored.columns} and {*new["case"]} <= {*stored["case"]}:
        return
    both = pd.concat([stored, new]).groupby("case", sort=False).first().reset_index()
    working_files.write(table, tables.to_csv(both))
    record.files |= run_folders.store(run, study, table)


def _newest_like(card: CardPlan) -> Path | None:
    found = {}
    for run in run_folders.own_runs():
        with contextlib.suppress(LabError):
            ours = run.parent == card.home and (manifest := read_manifest(run)).setup == card.setup
            if ours and not was_edited(run):  # writing to it again would hide the edit
                found[manifest.date] = run
    return found[max(found)] if found else None


def _fingerprint(card: CardPlan, name: str) -> str:
    if name in card.studies:
        return card.studies[name].fingerprint.digest
    study = StudyPlan.within(card.setup.scope, name, validation.load([name])[name], card.device)
    return fingerprint(card.programs.dependencies, study).digest
