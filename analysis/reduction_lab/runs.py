"""Runs on disk. A file belongs to a run once the manifest lists it, and never before."""

import contextlib
import gzip
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from reduction_lab import locations
from reduction_lab.errors import LabError, nearest
from reduction_lab.files import digest, write_atomically
from reduction_lab.manifest import MANIFEST, Manifest, StudyRecord, read_manifest

CASES = "cases.csv"
SAMPLES = "samples.csv.gz"
STUDY = "study.yaml"


def _runs_under(folder: Path) -> list[Path]:
    manifests = folder.glob(f"*/*/{MANIFEST}")
    return sorted(path.parent for path in manifests if not path.parent.name.startswith("."))


def published_runs() -> list[Path]:
    return [
        run for root in locations.roots() for run in _runs_under(root / "experiments/published")
    ]


def own_runs() -> list[Path]:
    return _runs_under(locations.results_folder())


def label(run: Path) -> str:
    return f"{run.parent.name}/{run.name}"


def find(name: str) -> Path:
    """A run by its folder, as `gpu/run`, by its own name, or a GPU's newest run by that GPU."""
    if (Path(name) / MANIFEST).exists():
        return Path(name).resolve()
    for candidates in (own_runs(), published_runs()):
        matches = [run for run in candidates if name in (label(run), run.name, run.parent.name)]
        if matches:
            return matches[-1]
    known = map(label, own_runs() + published_runs())
    raise LabError(f"There is no run '{name}' (no {MANIFEST} there). {nearest(name, known)}")


@contextlib.contextmanager
def updating(run: Path) -> Iterator[Manifest]:
    with filelock.FileLock(run.parent / ".lock"):
        manifest = read_manifest(run)
        yield manifest
        write_manifest(run, manifest)


def write_manifest(run: Path, manifest: Manifest) -> None:
    measured = {k: v for record in manifest.studies.values() for k, v in record.sources.items()}
    manifest.source_hash = digest(json.dumps(measured, sort_keys=True))
    write_atomically(run / MANIFEST, manifest.model_dump_json(indent=1) + "\n")


def store(run: Path, study: str, files: dict[str, str]) -> dict[str, str]:
    """Writes a study's files and gives their digests, for the manifest."""
    digests = {}
    for name, text in files.items():
        content = gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode()
        write_atomically(run / study / name, content)
        digests[name] = digest(content)
    return digests


def read_bytes(run: Path, study: str, record: StudyRecord, name: str) -> bytes:
    path = run / study / name
    if not path.resolve().is_relative_to(run.resolve()) or name not in record.files:
        raise LabError(f"{run} is damaged: its manifest does not list {study}/{name} properly.")
    if not path.is_file():
        raise LabError(f"{run} is damaged: {study}/{name} is missing.")
    content = path.read_bytes()
    if digest(content) != record.files[name]:
        raise LabError(f"{run} is damaged: {study}/{name} has changed since it was stored.")
    return content


def open_text(run: Path, study: str, record: StudyRecord, name: str) -> io.StringIO:
    content = read_bytes(run, study, record, name)
    return io.StringIO((gzip.decompress(content) if name.endswith(".gz") else content).decode())


def copy_studies(source: Path, target: Path, studies: Iterable[tuple[str, StudyRecord]]) -> None:
    for study, record in studies:
        for name in record.files:
            write_atomically(target / study / name, read_bytes(source, study, record, name))
