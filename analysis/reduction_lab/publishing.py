"""Checking a run, and copying it under experiments/published/."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from reduction_lab import cautions, loading, locations, runs
from reduction_lab.errors import LabError
from reduction_lab.evidence import sanitizer
from reduction_lab.manifest import MANIFEST, read_manifest
from reduction_lab.results import Result

MOST_BYTES = 3_000_000
LEAST_PROCESSES = 5


def objections(run: Path) -> Iterator[str]:
    manifest = read_manifest(run)
    if unfinished := sorted(manifest.planned.keys() - manifest.studies.keys()):
        yield f"it is incomplete: `reproduce measure` has yet to finish {', '.join(unfinished)}"
    elif not manifest.studies:
        yield "it is incomplete: it has no study"
    if manifest.setup.processes < LEAST_PROCESSES:
        yield f"it has {manifest.setup.processes} processes, and needs {LEAST_PROCESSES}"
    for result in loading.load_run(run):
        yield from _faults(result, manifest.setup.processes)
    files = [run / name / file for name, s in manifest.studies.items() for file in s.files]
    size = sum(path.stat().st_size for path in [run / MANIFEST, *files])
    if size > MOST_BYTES:
        yield f"it is {size} bytes, over the limit of {MOST_BYTES}: measure fewer studies, --fresh"


def _faults(result: Result, processes: int) -> Iterator[str]:
    yield from cautions.impossible_speeds(result)
    for case, row in result.rows.items():
        if row["status"] == "ok" and case.timed:
            times = result.times.get(case)
            if times is None or len(times) != processes or not (times > 0).all():
                yield f"it is incomplete: {case.name} lacks a time from some process"
        if row["status"] not in ("ok", "skipped") and not row.get("undefined"):
            yield f"it is wrong: {case.name}: {row.get('detail')}"
    for fault in sanitizer.faults(result.rows.values()):
        yield f"it is wrong: compute-sanitizer on {fault}"


def publish(run: Path) -> Path:
    if found := list(dict.fromkeys(objections(run))):
        raise LabError(f"{runs.label(run)} cannot be published:\n  " + "\n  ".join(found[:20]))
    manifest = read_manifest(run)
    name = re.sub(r"[^\w-]+", "-", run.name, flags=re.ASCII)
    target = locations.workspace() / "experiments/published" / manifest.gpu.slug / name
    if target.exists():
        raise LabError(f"{runs.label(target)} is already published, and is never overwritten.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        staged = Path(scratch, name)
        runs.copy_studies(run, staged, manifest.studies.items())
        shutil.copyfile(run / MANIFEST, staged / MANIFEST)
        staged.rename(target)
    return target
