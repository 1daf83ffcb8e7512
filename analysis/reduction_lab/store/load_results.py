"""From stored runs to results."""

import contextlib
import dataclasses
import json
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from reduction_lab.core import statistics, tables
from reduction_lab.core.errors import LabError, progress
from reduction_lab.store import run_folders
from reduction_lab.store.manifest import BENCH, Manifest, read_manifest
from reduction_lab.store.study_result import Result, present
from reduction_lab.study import outline, quick, study_files
from reduction_lab.study.cases import PLAIN, TWIN, Case
from reduction_lab.study.quantities import AVERAGED_PROTOCOLS
from reduction_lab.study.schema import Study

LATER = "-later"
TEXT = (
    "case", "variant", "status", "detail", "entry", "note", "result", "racecheck_excuse",
    "first_finding", "racecheck_warning",
)  # fmt: skip


def load_run(run: Path, current: Mapping[str, Study] | None = None) -> list[Result]:
    manifest = read_manifest(run)
    return [
        _load(run, manifest, name, *_today(run, manifest, name, current or {}))
        for name in sorted(manifest.studies)
    ]


def load_study(run: Path, name: str, study: Study) -> Result:
    return _load(run, read_manifest(run), name, name, study)


def load_newest(
    folders: Iterable[Path], current: Mapping[str, Study], only: Container[str] | None = None
) -> list[Result]:
    """For each GPU and study, the newest run that has it whole."""
    manifests = {}
    for run in folders:
        with _passing_over_damage():
            manifests[run] = read_manifest(run)
    newest: dict[tuple[str, str], Result] = {}
    for run, manifest in sorted(manifests.items(), key=lambda pair: pair[1].date, reverse=True):
        for stored in manifest.studies:
            with _passing_over_damage():
                name, study = _today(run, manifest, stored, current)
                if (run.parent.name, name) not in newest and (only is None or name in only):
                    newest[run.parent.name, name] = _load(run, manifest, stored, name, study)
    return [newest[key] for key in sorted(newest)]


def load_published(
    folders: list[Path], current: Mapping[str, Study], only: Container[str] | None = None
) -> list[Result]:
    """The runs that the outline quotes, and the newest of each study on each GPU.

    A later run on a quoted GPU stands as a card of its own, so it changes nothing in the text.
    """
    pinned = [run for run in folders if run_folders.label(run) in outline.read().runs]
    quoted = {(result.gpu, result.name): result for result in load_newest(pinned, current, only)}
    results = [*quoted.values()]
    for result in load_newest([run for run in folders if run not in pinned], current, only):
        if not (ours := quoted.get((result.gpu, result.name))):
            results.append(result)
        elif result.record.date > ours.record.date:
            device = result.device.model_copy(update={"name": f"{result.device.name} (later run)"})
            results.append(dataclasses.replace(result, gpu=result.gpu + LATER, device=device))
    return sorted(results, key=lambda result: (result.gpu, result.name))


@contextlib.contextmanager
def _passing_over_damage() -> Iterator[None]:
    try:
        yield
    except LabError as error:
        progress(f"warning: {error} It is left out.")


def _stored_study(run: Path, manifest: Manifest, name: str) -> Study:
    text = run_folders.open_text(run, name, manifest.studies[name], run_folders.STUDY)
    return Study.model_validate(yaml.load(text, study_files.SafeLoader))


def _today(
    run: Path, manifest: Manifest, name: str, current: Mapping[str, Study]
) -> tuple[str, Study]:
    """Today's file applies while the study exists. Renamed, it is known by its title and claims."""
    if name in current and manifest.setup.scope != BENCH:
        return name, (quick.narrowed(current[name]) if manifest.setup.scope else current[name])
    own = _stored_study(run, manifest, name)
    if manifest.setup.scope:
        return name, own
    claims = {claim.id for claim in own.claims}
    for new_name, study in current.items():
        alike = study.title == own.title and claims.intersection(c.id for c in study.claims)
        if alike and new_name not in manifest.studies:
            return new_name, study
    return name, own


def _load(run: Path, manifest: Manifest, stored: str, name: str, study: Study) -> Result:
    record = manifest.studies[stored]

    def rows_of(file: str) -> dict[str, dict[str, Any]]:
        table = tables.read_csv(run_folders.open_text(run, stored, record, file), TEXT)
        return {
            row["case"]: {str(key): value for key, value in row.items() if present(value)}
            for row in table.to_dict("records")
        }

    rows = rows_of(run_folders.CASES)
    for file in sorted(
        record.files.keys() - {run_folders.CASES, run_folders.SAMPLES, run_folders.STUDY}
    ):
        for case, evidence in rows_of(file).items():
            rows[case] = evidence | rows[case]
    cases = {case: _case(row, manifest.format_version) for case, row in rows.items()}

    samples = tables.read_csv(
        run_folders.open_text(run, stored, record, run_folders.SAMPLES), ["case"]
    )
    medians = samples.groupby(["case", "process"])["time_us"].median().unstack()
    protocols = samples["case"].map(lambda name: cases[name].protocol)
    single_calls = samples[~protocols.isin(AVERAGED_PROTOCOLS)]
    return Result(
        name=name,
        study=study,
        gpu=manifest.gpu.slug,
        run=run.name,
        device=manifest.gpu,
        setup=manifest.setup,
        record=record,
        rows={cases[case]: row for case, row in rows.items()},
        times=dict(zip((cases[c] for c in medians.index), medians.to_numpy(float), strict=True)),
        tick_us=statistics.tick(single_calls["time_us"]),
        as_measured=_stored_study(run, manifest, stored),
        home=run.parent,
    )


def _case(row: dict[str, Any], format_version: int) -> Case:
    plain: dict[str, Any] = {axis: row.get(axis) for axis in PLAIN}
    plain |= {axis: int(row[axis]) for axis in ("n", "block", "grid") if axis in row}
    if format_version > 1:
        parameters, twin = json.loads(row["parameters"]), bool(row["twin"])
    else:  # it kept them only as `variant`
        parts = (part.partition("=") for part in row.get("variant", "").split(";") if part)
        parameters = {k: int(v) if v.removeprefix("-").isdigit() else v for k, _, v in parts}
        twin = parameters.pop(TWIN, None) is not None
    return Case(**plain, parameters=tuple(parameters.items()), is_twin=twin)
