"""One run as one self-contained HTML page, beside the published cards."""

import base64
import collections
import dataclasses
from pathlib import Path

import jinja2

from reduction_lab import (
    illustrating,
    importing,
    loading,
    locations,
    overview,
    runs,
    summary,
    tables,
    validation,
)
from reduction_lab.errors import LabError
from reduction_lab.files import write_atomically
from reduction_lab.manifest import read_manifest
from reduction_lab.results import Result, present
from reduction_lab.wording import axis_value, number

THIS_RUN = "this run"


def write_report(run: Path) -> str:
    """Gives what to print: the verdicts, then the page's path."""
    known = validation.load_valid()
    own = loading.load_run(run, known)
    if not own:
        raise LabError(f"{runs.label(run)} has no finished study. `reproduce measure` resumes it.")
    studies = {result.name: result.study for result in own}
    others = (other for other in runs.published_runs() if other.name != run.name)
    published = [r for r in loading.load_newest(others, studies) if r.name in studies]
    results = [*map(_as_this_run, own), *published]

    manifest = read_manifest(run)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reduction_lab"), autoescape=True, trim_blocks=True
    )
    environment.filters |= {"number": number, "axis_value": axis_value, "present": present}
    data = overview.overview(results)
    page = environment.get_template("report.html").render(
        **data,
        own=THIS_RUN,
        label=runs.label(run),
        manifest=manifest,
        unfinished=sorted(manifest.planned.keys() - manifest.studies.keys()),
        fastest=summary.fastest_by_size(own).to_dict("records"),
        imported=importing.imported_numbers().astype(object).fillna("").to_dict("records"),
        images={
            name: base64.b64encode(svg.encode()).decode()
            for name, svg in illustrating.figures(results, known)
        },
    )
    folder = locations.results_folder() / "reports" / f"{manifest.gpu.slug}-{run.name}"
    verdicts = summary.claims_table(own)
    write_atomically(folder / "claims.csv", tables.to_csv(verdicts))
    write_atomically(folder / "summary.csv", tables.to_csv(summary.summary_table(own)))
    write_atomically(folder / "report.html", page)

    lines = [f"{manifest.gpu.name}, run {runs.label(run)}"]
    for row in verdicts.to_dict("records"):
        lines.append(f"  {row['verdict']:13} {row['claim']:34} {number(row['effect'])}".rstrip())
    counts = collections.Counter(verdicts["verdict"])
    lines.append("; ".join(f"{verdict}: {count}" for verdict, count in counts.most_common()))
    if warnings := data["gpus"][THIS_RUN]["cautions"]:
        lines.append(f"Warnings in the report: {len(warnings)}")
    return "\n".join([*lines, f"Report: {folder / 'report.html'}"])


def _as_this_run(result: Result) -> Result:
    """Tells it apart from a published run on the same model of card."""
    device = result.device.model_copy(update={"name": f"{result.device.name} ({THIS_RUN})"})
    return dataclasses.replace(result, gpu=THIS_RUN, device=device)
