"""What CI asks of experiments/published/, where a folder may have been put by anyone, by hand."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reduction_lab.core import tables, wording
from reduction_lab.core.errors import LabError
from reduction_lab.pipeline import publishing
from reduction_lab.render.pages import markdown
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.manifest import MANIFEST, Manifest, read_manifest
from reduction_lab.study import validation


def first_fault(root: Path) -> str | None:
    """One cause and its remedy. Each check counts on those before it having passed."""
    try:
        return next(_faults(root), None)
    except LabError as error:
        return str(error)


def _faults(root: Path) -> Iterator[str]:
    published = root / "experiments/published"
    yield from _misplaced(published)
    runs = {run: read_manifest(run) for run in sorted(published.glob("*/*"))}
    for run, manifest in runs.items():
        others = {other: its for other, its in runs.items() if other != run}
        for faults in (
            _name(run, manifest),
            _files(run, manifest),
            _as_copied(run, manifest),
            publishing.objections(run, others),
        ):
            yield from (f"{run_folders.label(run)}: {fault}" for fault in faults)
    yield from _stale(root, runs)


def _misplaced(published: Path) -> Iterator[str]:
    for path in sorted(published.rglob("*")):
        place = path.relative_to(published)
        depth = len(place.parts)
        if path.is_symlink():
            yield f"{place} is a symbolic link: send the files themselves"
        elif (depth < 3 and path.is_file()) or (depth == 2 and not (path / MANIFEST).is_file()):
            yield f"{place} is not a run: `publish` puts one at <gpu>/<run>/, with its {MANIFEST}"
        elif depth == 1 and (path / MANIFEST).exists():
            yield f"{place} is not in a card's folder: `publish` puts a run at <gpu>/<run>/"


def _name(run: Path, manifest: Manifest) -> Iterator[str]:
    if run.parent.name != manifest.gpu.slug:
        yield f"it is from {manifest.gpu.name}, and belongs under {manifest.gpu.slug}/"
    if run.name != publishing.folder_name(run):
        yield "its name may have only letters, digits, - and _"


def _files(run: Path, manifest: Manifest) -> Iterator[str]:
    listed = {run / MANIFEST, *(run / study / file for study, file in manifest.listed)}
    for path in sorted(run.rglob("*")):
        if path.is_file() and path not in listed:
            yield f"its manifest does not list {path.relative_to(run)}: remove that file"


def _as_copied(run: Path, manifest: Manifest) -> Iterator[str]:
    """`publish` writes the manifest anew, without what these look for."""
    content = json.loads((run / MANIFEST).read_bytes())
    for key in _unknown_keys(content, manifest.model_dump(mode="json")):
        yield f"{MANIFEST} has the key '{key}', which `measure` does not write: remove it"
    if content["gpu"]["uuid"] != manifest.gpu.uuid:
        yield f"{MANIFEST} holds the card's UUID: let `publish` copy the run"
    if content["setup"]["flags"] != manifest.setup.flags:
        yield f"{MANIFEST} holds a path in its flags: let `publish` copy the run"


def _unknown_keys(stored: Any, read: Any) -> Iterator[str]:
    if isinstance(stored, dict):
        for key, value in stored.items():
            yield from _unknown_keys(value, read[key]) if key in read else [key]
    elif isinstance(stored, list):
        for pair in zip(stored, read, strict=True):
            yield from _unknown_keys(*pair)


def _stale(root: Path, runs: dict[Path, Manifest]) -> Iterator[str]:
    """Only a rebuild shows every difference. This names the usual cause without one."""
    remedy = "run `./reproduce paper`, and commit what it changes"
    newest = load_results.load_published([*runs], validation.load_valid())
    due = {(r.gpu.removesuffix(load_results.LATER), r.run, r.name) for r in newest}
    summary, shown = root / "figures/summary.csv", set()
    if summary.exists():
        columns = ["gpu", "run", "study"]
        shown = set(tables.read_csv(summary, columns)[columns].itertuples(index=False, name=None))
    for gpu, run, study in sorted(due - shown):
        yield f"figures/ lacks {study} of {gpu}/{run}: {remedy}"
    for gpu, run, study in sorted(shown - due):
        yield f"figures/ still has {study} of {gpu}/{run}: {remedy}"
    readme = (root / "README.md").read_text(encoding="utf-8")
    generated = "".join(part[0] for part in markdown.PART.finditer(readme)).replace("\\", "")
    for result in newest:
        if wording.card_name(result.device.name) not in generated:
            yield f"README.md does not name the {result.device.name}: {remedy}"
