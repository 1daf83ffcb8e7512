"""From stored runs to results."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from reduction_lab import runs, tables
from reduction_lab.cases import Case
from reduction_lab.manifest import Manifest, read_manifest
from reduction_lab.results import Result, present
from reduction_lab.schema import Study

TEXT = ("case", "variant", "status", "detail", "entry", "note", "result", "first_finding")


def load_run(run: Path, current: Mapping[str, Study] | None = None) -> list[Result]:
    manifest = read_manifest(run)
    return [_load(run, manifest, name, current or {}) for name in sorted(manifest.studies)]


def load_newest(folders: Iterable[Path], current: Mapping[str, Study]) -> list[Result]:
    """For each GPU and study, the newest run that has it."""
    manifests = sorted(((read_manifest(run), run) for run in folders), key=lambda p: p[0].date)
    newest = {
        (run.parent.name, name): (run, manifest)
        for manifest, run in manifests
        for name in manifest.studies
    }
    return [_load(*newest[key], key[1], current) for key in sorted(newest)]


def _load(run: Path, manifest: Manifest, name: str, current: Mapping[str, Study]) -> Result:
    """Today's claims and figures apply where the study still exists, else the run's own."""
    record = manifest.studies[name]

    def rows_of(file: str) -> dict[str, dict[str, Any]]:
        table = tables.read_csv(runs.open_text(run, name, record, file), TEXT)
        return {
            row["case"]: {str(key): value for key, value in row.items() if present(value)}
            for row in table.to_dict("records")
        }

    rows = rows_of(runs.CASES)
    for file in sorted(record.files.keys() - {runs.CASES, runs.SAMPLES, runs.STUDY}):
        for case, evidence in rows_of(file).items():
            rows[case] = evidence | rows[case]
    cases = {case: _case(row) for case, row in rows.items()}

    samples = tables.read_csv(runs.open_text(run, name, record, runs.SAMPLES), ["case"])
    medians = samples.groupby(["case", "process"])["time_us"].median().unstack()
    study = current.get(name) or Study.model_validate(
        yaml.safe_load(runs.open_text(run, name, record, runs.STUDY))
    )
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
    )


def _case(row: dict[str, Any]) -> Case:
    fields = {field.name: row.get(field.name) for field in dataclasses.fields(Case)}
    sizes = {axis: int(row[axis]) for axis in ("n", "block", "grid") if axis in row}
    return Case(**fields | sizes | {"variant": row.get("variant", "")})  # type: ignore[arg-type]
