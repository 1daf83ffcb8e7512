"""Results as one self-contained HTML page, or as files for slides."""

import collections
import dataclasses
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from reduction_lab import importing
from reduction_lab.core import locations, tables
from reduction_lab.core.errors import LabError, nearest
from reduction_lab.core.files import write_atomically
from reduction_lab.core.wording import axis_value, number
from reduction_lab.judge import gaps, summary, warnings
from reduction_lab.judge.model.table import model_table
from reduction_lab.measure import lane_traces
from reduction_lab.render import featured, terminal
from reduction_lab.render.figures import drawings
from reduction_lab.render.figures.saving import Medium
from reduction_lab.render.pages import links, page_data, pair_data, story_data, terms
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.manifest import QUICK, Manifest, read_manifest
from reduction_lab.store.study_result import Result
from reduction_lab.study import lessons, study_files, validation
from reduction_lab.study.schema import Study

THIS_RUN = "this run"
QUICK_NOTE = (
    "A quick run has only the cases that decide the sources' claims. It leaves out our own claims, "
    "the rest of each sweep, the sanitizer and the model."
)
TABLES: dict[str, Callable[[list[Result]], pd.DataFrame]] = {
    "claims.csv": summary.claims_table,
    "summary.csv": summary.summary_table,
    "stages.csv": gaps.stages_table,
    "model.csv": model_table,
}
WEB = Medium(points=8, outlines=False)
SLIDE_POINTS = 8.5  # 24 points on a slide 13.3 inches wide


@dataclasses.dataclass(frozen=True)
class Subject:
    """What a report is of: one card's runs, or with no `own` results every published card."""

    own: list[Result]
    published: list[Result]
    known: Mapping[str, Study]
    folder: Path
    manifest: Manifest | None = None

    def read_again(self, run: Path) -> "Subject":
        """After its run has gained evidence. The other studies keep what has been worked out."""
        manifest = read_manifest(run)
        own = {result.name: result for result in self.own}
        for name, record in manifest.studies.items():
            if name not in own or own[name].record != record:
                own[name] = load_results.load_study(run, name, self.known[name])
        return dataclasses.replace(self, own=[own[n] for n in sorted(own)], manifest=manifest)


def subject_of(runs: list[Path], study: str = "") -> Subject:
    """`runs` are of one card, the newest last. Each study comes from the newest that has it."""
    known = validation.load_valid()
    own = load_results.load_run(runs[-1], known) if runs else []
    had = {result.name for result in own}
    own += [r for r in load_results.load_newest(runs[:-1], known) if r.name not in had]
    if runs and not own:
        raise LabError(
            f"{run_folders.label(runs[-1])} has no finished study. `reproduce measure` resumes it."
        )
    measured = known | {result.name: result.study for result in own}
    others = [run for run in run_folders.published_runs() if run.name not in {r.run for r in own}]
    only = [study] if study else [result.name for result in own] or None
    published = load_results.load_published(others, measured, only)
    if not own and not published and not study:
        raise LabError("There is no published run. Name a run of your own, or `publish` one.")
    if study and all(result.name != study for result in own or published):
        names = [result.name for result in own] or known
        raise LabError(f"There are no results of a study '{study}' here. {nearest(study, names)}")
    of_several_runs = len(own) > len(had)
    own = [result for result in own if study in ("", result.name)]
    if not runs:
        return of_published(published)
    manifest = read_manifest(runs[-1])
    folder = run_folders.report_folder(runs[-1], manifest.gpu.slug)
    if of_several_runs:  # a run's own report, which `measure` prints again, stays that run's
        folder = folder.with_name(manifest.gpu.slug)
    return Subject(own, published, known, folder, manifest)


def of_published(results: list[Result]) -> Subject:
    folder = locations.results_folder() / "reports/published"
    return Subject([], results, validation.load_valid(), folder)


def write_slides(subject: Subject, format: str) -> list[Path]:
    """A file for each figure and card, and for each lane picture."""
    results = subject.own or subject.published
    pictures = {part.stem: part.drawing for part in drawings.by_card(results, subject.known, True)}
    lanes = drawings.lanes((result.name for result in results), lane_traces.kept(), slide=True)
    pictures |= {Path(file).stem: drawing for file, drawing in lanes.items()}
    if not pictures:
        raise LabError(f"{results[0].name} has no `figures`. Leave out --format for its page.")
    files = {str(subject.folder / f"slides/{stem}.{format}"): d for stem, d in pictures.items()}
    for file, content in Medium(SLIDE_POINTS, format).save_all(files).items():
        write_atomically(Path(file), content)
    return [*map(Path, files)]


def write_page(subject: Subject, name: str = "report") -> Path:
    write_atomically(
        path := subject.folder / f"{name}.html", page_of(subject, path, lane_traces.kept())
    )
    return path


def _links(subject: Subject, page: Path) -> dict[str, dict[str, Any]]:
    """To each study's file, and to its data on each card."""
    runs = {run.name: run for run in [*run_folders.published_runs(), *run_folders.own_runs()]}
    published = {run.name: run for run in run_folders.published_runs()}
    data: dict[str, dict[str, str]] = collections.defaultdict(dict)
    for results, folders in (
        (map(_as_this_run, subject.own), runs),
        (subject.published, published),
    ):
        for result in results:
            if result.run in folders:
                data[result.name][result.gpu] = links.from_page(
                    page, folders[result.run] / result.name
                )
    files = study_files.by_name()
    return {"data": data, "studies": {name: links.from_page(page, files[name]) for name in files}}


def _leading_figure(result: Result) -> str:
    wanted = lessons.lesson_of(result.name, result.study).figure
    figures = sorted(result.study.figures, key=lambda figure: figure.name != wanted)
    return figures[0].file(result.name) if figures and wanted is not None else ""


def page_of(subject: Subject, path: Path, traces: Mapping[str, lane_traces.Trace]) -> str:
    """`path` is where it will lie, since its links are relative."""
    results = [*map(_as_this_run, subject.own), *subject.published]
    manifest = subject.manifest
    chosen = THIS_RUN if subject.own else featured.cards(results)[0]
    by_study = page_data.by_study(results)
    leading = {_leading_figure(own[0]) for own in by_study.values()}
    # Every figure of every card would soon make the page too large.
    parts = [
        part
        for part in drawings.by_card(results, subject.known, slide=False)
        if part.gpu == chosen or part.gpu.startswith(drawings.THEIRS) or part.file in leading
    ]
    svgs = WEB.save_all({part.stem: part.drawing for part in parts})
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
    )
    environment.filters |= {
        "number": number,
        "axis_value": axis_value,
        "with_links": links.with_links,
        "prose": terms.in_prose,
    }
    environment.globals["set_of"] = set
    return environment.get_template("report.html").render(
        **(data := page_data.gather(results, traces)),
        own=THIS_RUN if subject.own else "",
        chosen=chosen,
        **story_data.chapters(by_study),
        title=next((own.opening.title for own in lessons.written().values() if own.opening), ""),
        tallies={gpu: story_data.tally(data["studies"], gpu) for gpu in data["gpus"]},
        opening=story_data.opening(results),
        bars={name: {r.gpu: story_data.bars(r) for r in own} for name, own in by_study.items()},
        pairs={
            name: [
                pair_data.gather(pair, own, traces)
                for pair in lessons.lesson_of(name, own[0].study).pairs
            ]
            for name, own in by_study.items()
        },
        leading=leading,
        terms=terms.defined(),
        manifest=manifest,
        quick_note=_quick_note(subject),
        unfinished=sorted(manifest.planned.keys() - manifest.studies.keys()) if manifest else [],
        fastest=summary.fastest_by_size(subject.own).to_dict("records"),
        imported=importing.imported_numbers().astype(object).fillna("").to_dict("records")
        if manifest
        else [],
        parts=parts,
        files=_links(subject, path),
        located=lambda file: links.from_page(path, locations.workspace() / file),
        images={key: links.embedded(svg) for key, svg in svgs.items()},
    )


def verdicts(subject: Subject, named: Container[str] | None = None) -> str:
    """What to print of one card's results. With `named`, only those studies' claims get lines."""
    own = subject.own
    runs = ", ".join(sorted({f"{result.gpu}/{result.run}" for result in own}))
    listed = [result for result in own if named is None or result.name in named]
    lines = [f"{own[0].device.name}, run {runs}", *terminal.claim_lines(listed)]
    lines += [*terminal.totals(own), _quick_note(subject)]
    if any(claim.source_card for result in listed for claim in result.study.claims):
        lines.append(page_data.ONLY_SMS)
    if count := sum(len(warnings.warnings(r)) + any(warnings.edited(r)) for r in own):
        lines.append(f"Warnings in the report: {count}")
    return "".join(f"{line}\n" for line in lines if line)


def write_report(subject: Subject) -> Path:
    """The page, and beside it a card's tables and verdicts."""
    if own := subject.own:
        for name, table in TABLES.items():
            write_atomically(subject.folder / name, tables.to_csv(table(own)))
    page = write_page(subject)
    if own:
        write_atomically(subject.folder / "verdicts.txt", verdicts(subject))
    return page


def _quick_note(subject: Subject) -> str:
    return QUICK_NOTE * any(result.setup.scope == QUICK for result in subject.own)


def _as_this_run(result: Result) -> Result:
    """Tells it apart from a published run on the same model of card."""
    device = result.device.model_copy(update={"name": f"{result.device.name} ({THIS_RUN})"})
    return dataclasses.replace(result, gpu=THIS_RUN, device=device)
