"""One card's part of the workflow: where its working files lie, and which run they go into.

They lie in results/GPU/.work/SERIES/STUDY-FINGERPRINT/. The series stands for the set-up and the
fingerprint for the cases and sources, so a file that exists is one that need not be made again.
"""

import contextlib
import functools
import re
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.device import Device
from reduction_lab.core.errors import LabError, at, progress
from reduction_lab.core.files import digest
from reduction_lab.measure import dependencies
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.store import run_folders
from reduction_lab.store.manifest import (
    Manifest,
    Setup,
    StudyRecord,
    provenance,
    read_manifest,
    was_edited,
)
from reduction_lab.study import validation

RECORD = "record.json"


class CardWork:
    def __init__(self, build: Build, setup: Setup, plans: list[StudyPlan], fresh: bool) -> None:
        self.build, self.setup = build, setup
        self.device: Device = plans[0].device
        self.plans = {plan.name: plan for plan in plans}
        self.fingerprints, self.sources = {}, {}
        for name, plan in self.plans.items():
            with at(name):
                self.fingerprints[name], self.sources[name] = dependencies.fingerprint(build, plan)
        self._home = locations.results_folder() / self.device.slug
        key = digest(setup.model_dump_json())[:8]
        taken = (int(path.name.partition("-")[2]) for path in self._home.glob(f".work/{key}-*"))
        self.series = f"{key}-{max(taken, default=0) + fresh or 1}"

        self._last, self._kept = self._last_run(), {}
        if self._last:
            stored = read_manifest(self._last).studies
            self._kept = {name: self._unchanged(name, record) for name, record in stored.items()}
        self.continues = bool(self._last and all(self._kept.values()) and not fresh)
        self._made = provenance()
        stamp = re.sub(r"\D", "", self._made.date)
        name = f"{stamp[:8]}-{stamp[8:14]}-{digest(self._made.date + setup.card)[:4]}"
        self.run = self._last if self._last and self.continues else self._home / name

    def folder(self, study: str, fingerprint: str = "") -> Path:
        name = f"{study}-{fingerprint or self.fingerprints[study]}"
        return self._home / ".work" / self.series / name

    def _last_run(self) -> Path | None:
        dates = {}
        for run in run_folders.own_runs():
            with contextlib.suppress(LabError):
                ours = (
                    run.parent == self._home and (found := read_manifest(run)).setup == self.setup
                )
                if ours and not was_edited(run):  # writing to it again would hide the edit
                    dates[found.date] = run
        return dates[max(dates)] if dates else None

    def _unchanged(self, name: str, stored: StudyRecord) -> str:
        """Its fingerprint, if what the last run holds of a study is what today's files give."""
        with contextlib.suppress(LabError, OSError):
            plan = self.plans.get(name) or StudyPlan.within(
                self.setup.scope, name, validation.load([name])[name], self.device
            )
            fingerprint, _ = dependencies.fingerprint(self.build, plan)
            record = (self.folder(name, fingerprint) / RECORD).read_bytes()
            return (
                fingerprint if StudyRecord.model_validate_json(record).date == stored.date else ""
            )
        return ""

    def repair(self) -> None:
        """Puts back any file of the run that is damaged, from the working file that it was."""
        for name, record in read_manifest(self.run).studies.items():
            for file, stored in record.files.items():
                try:
                    run_folders.read_bytes(self.run, name, record, file)
                except LabError as damage:
                    copies = self.folder(name, self._kept[name]).rglob(file)
                    original = next((c for c in copies if digest(c.read_bytes()) == stored), None)
                    if not original:
                        raise LabError(f"{damage} Measure again with --fresh.") from None
                    run_folders.store(self.run, name, original)
                    progress(f"warning: {damage} It has been restored from the working files.")

    @functools.cached_property
    def manifest(self) -> Manifest:
        """The first use starts the run. Only the invocation that holds the card writes to it."""
        if self.continues:
            manifest = read_manifest(self.run)
            known = manifest.studies.keys() | validation.load_valid().keys()
            manifest.planned = {k: v for k, v in manifest.planned.items() if k in known}
        else:
            progress(f"Starting {run_folders.label(self.run)}.")
            manifest = Manifest(**self._made.model_dump(), gpu=self.device, setup=self.setup)
            for name, record in read_manifest(self._last).studies.items() if self._last else ():
                with contextlib.suppress(LabError):  # a damaged study is not carried over
                    if self._last and self._kept[name]:
                        run_folders.copy_studies(self._last, self.run, [(name, record)])
                        manifest.studies[name], manifest.planned[name] = record, self._kept[name]
            if self._last and manifest.studies:
                progress(
                    f"Unchanged, so kept from {self._last.name}: {', '.join(manifest.studies)}."
                )
        manifest.planned |= self.fingerprints
        run_folders.write_manifest(self.run, manifest)
        return manifest
