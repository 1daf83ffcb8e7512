"""Choosing the run to measure into: the last one if nothing has changed, else a new one."""

import contextlib
import re
from pathlib import Path

import filelock

from reduction_lab import locations, runs, studies
from reduction_lab.device import Device
from reduction_lab.errors import LabError, progress
from reduction_lab.files import digest
from reduction_lab.manifest import Manifest, Setup, provenance, read_manifest
from reduction_lab.planning import StudyPlan


def open_run(device: Device, setup: Setup, plans: list[StudyPlan], fresh: bool) -> Path:
    folder = locations.results_folder() / device.slug
    folder.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder / ".lock"):
        last, earlier = _last_run(folder, setup.card)
        unchanged: dict[str, str] = {}
        if earlier and earlier.setup == setup and not fresh:
            unchanged = {
                name: fingerprint
                for name, fingerprint in earlier.planned.items()
                if _fingerprint(name, device) == fingerprint
            }
        if last and earlier and unchanged and unchanged == earlier.planned:
            run, manifest = last, earlier
            progress(f"Continuing {runs.label(run)}. To measure everything again, add --fresh.")
        else:
            manifest = Manifest(**provenance().model_dump(), gpu=device, setup=setup)
            stamp = re.sub(r"\D", "", manifest.date)
            run = folder / f"{stamp[:8]}-{stamp[8:14]}-{digest(manifest.date + setup.card)[:4]}"
            progress(f"Starting {runs.label(run)}.")
            if last and earlier:
                _keep_unchanged(last, earlier, run, manifest, unchanged)
        manifest.planned |= {plan.name: plan.fingerprint for plan in plans}
        runs.write_manifest(run, manifest)
    return run


def _last_run(folder: Path, card: str) -> tuple[Path, Manifest] | tuple[None, None]:
    found = []
    for run in runs.own_runs():
        with contextlib.suppress(LabError):
            if run.parent == folder and (manifest := read_manifest(run)).setup.card == card:
                found.append((run, manifest))
    return max(found, key=lambda pair: pair[1].date) if found else (None, None)


def _fingerprint(name: str, device: Device) -> str | None:
    try:
        return StudyPlan(name, studies.read(studies.choose([name])[name]), device).fingerprint
    except LabError:
        return None


def _keep_unchanged(
    last: Path, earlier: Manifest, run: Path, manifest: Manifest, unchanged: dict[str, str]
) -> None:
    """A finished study that the change did not touch would be measured just the same."""
    for name in sorted(unchanged.keys() & earlier.studies.keys()):
        with contextlib.suppress(LabError):  # a damaged one is measured again
            runs.copy_studies(last, run, [(name, earlier.studies[name])])
            manifest.studies[name] = earlier.studies[name]
            manifest.planned[name] = unchanged[name]
    if manifest.studies:
        progress(f"Unchanged, so kept from {last.name}: {', '.join(manifest.studies)}.")
