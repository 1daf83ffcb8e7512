"""`paper`: each job makes one archive under build/paper/, named by all that it is made from.

The files are put in their places only once every job has succeeded.
"""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError, progress, show
from reduction_lab.core.files import digest, write_atomically
from reduction_lab.measure import lane_traces
from reduction_lab.pipeline import paper_jobs
from reduction_lab.pipeline.goal import Goal
from reduction_lab.render import featured
from reduction_lab.render.figures import drawings
from reduction_lab.render.figures.palette import Style
from reduction_lab.render.pages import markdown, paper
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.study_result import Result
from reduction_lab.study import validation

PLACES = {
    "paper.pdf": "paper/paper.pdf",
    "report.html": paper_jobs.WEB_PAGE,
    "traces.json": lane_traces.KEPT,
    "data.json": "build/paper/data.json",
    "unsupported.txt": "build/paper/unsupported.txt",
}
JOINED = ("summary.csv", "claims.csv", "stages.csv", "stages_reversed.csv", "literature.csv")
# The pages also note which sources have changed since their runs.
SOURCES = (
    "kernels/**/*", "experiments/harness/**/*", "experiments/cpu/**/*", "experiments/studies/*",
    "cmake/*", "CMakeLists.txt", "paper/outline.yaml", "paper/studies/*/lesson.yaml",
    "paper/studies/*/loops.json", "paper/terms.yaml", "paper/machine_code.json",
)  # fmt: skip


class Job(NamedTuple):
    inputs: list[Path]
    make: Callable[[Mapping[str, bytes]], paper_jobs.Files]


class Paper(Goal):
    def __init__(self) -> None:
        super().__init__()
        known = validation.load()
        if not (results := load_results.load_published(run_folders.published_runs(), known)):
            raise LabError("There is no published run. Measure one, then `publish` it.")
        self.jobs: dict[Path, Job] = {}
        self._shared = [
            _contents([locations.PACKAGE], "*/**/*.py", "render/pages/templates/*"),
            _contents(locations.roots(), "experiments/literature/*"),
        ]
        presented = featured.presented(results)
        styles = drawings.styles_of(presented, known)
        studies = sorted({result.name for result in results})
        drawn = []
        for name in studies:
            own, shown = ([r for r in among if r.name == name] for among in (results, presented))
            drawn.append(self._add_study(own, shown[0], styles))

        sources = _contents(locations.roots(), *SOURCES)
        everything = [sources, *map(_identity, results)]
        drawn.append(self._add("trace", [sources, studies], lambda _: paper_jobs.trace(studies)))
        drawn.append(
            self._add(
                "analyse_together", everything, lambda _: paper_jobs.analyse_together(results)
            )
        )
        text = _contents([paper.FOLDER], *paper.SOURCES)
        self._add("typeset", text, paper_jobs.typeset, drawn)
        if not locations.INSTALLED and (locations.workspace() / "docs").is_dir():
            self._add("web_page", everything, lambda _: paper_jobs.web_page(results))

    def _add_study(self, own: list[Result], shown: Result, styles: Mapping[str, Style]) -> Path:
        name, figures = shown.name, shown.study.figures
        made_from = [*map(_identity, own), shown.gpu]
        analysed = self._add(f"analyse/{name}", made_from, lambda _: paper_jobs.analyse(own, shown))
        # Colours are shared among the studies, but only those of its own kernels concern one.
        used = {k: styles[k] for k in sorted({case.kernel for case in shown.cases} & styles.keys())}
        return self._add(
            f"draw/{name}",
            used,
            lambda made: paper_jobs.draw(name, figures, made["points.csv"], used),
            [analysed],
        )

    def _add(
        self,
        rule: str,
        made_from: object,
        make: Callable[[Mapping[str, bytes]], paper_jobs.Files],
        inputs: Iterable[Path] = (),
    ) -> Path:
        content = digest(ascii([self._shared, made_from, inputs := [*inputs]]))
        self.jobs[path := _folder() / f"{rule}.{content}.zip"] = Job(inputs, make)
        return path

    def outputs(self, every: bool = False) -> list[Path]:
        return [path for path in self.jobs if every or not path.exists()]

    def begin(self) -> None:
        for path in _folder().rglob("*.zip"):
            if path not in self.jobs or not _is_whole(path):
                path.unlink()

    def run(self, output: Path) -> None:
        job = self.jobs[output]
        files = job.make({name: data for path in job.inputs for name, data in _read(path).items()})
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        write_atomically(output, packed.getvalue())

    def finish(self, succeeded: bool) -> None:
        if not succeeded:
            return
        every = [*map(_read, self.jobs)]
        files = {name: content for own in every for name, content in own.items()}
        files |= {name: _joined([own[name] for own in every if name in own]) for name in JOINED}
        markdown.fill_pages(json.loads(files.pop("parts.json")))
        del files["points.csv"]
        for name, content in files.items():
            path = locations.workspace() / PLACES.get(name, f"figures/{name}")
            if not path.exists() or path.read_bytes() != content:
                write_atomically(path, content)
        for line in files["unsupported.txt"].decode().splitlines():
            progress(f"The data no longer support a sentence of the paper, marked in red: {line}")
        show(str(locations.workspace() / PLACES["paper.pdf"]))


def _folder() -> Path:
    return locations.build_folder() / "paper"


def _contents(roots: Iterable[Path], *patterns: str) -> str:
    found = (path for root in roots for pattern in patterns for path in root.glob(pattern))
    files = sorted(path for path in found if path.is_file() and path.suffix != ".pyc")
    return digest(ascii([(file, digest(file.read_bytes())) for file in files]))


def _identity(result: Result) -> str:
    """A record has the digest of each of its files."""
    parts = (result.study, result.record, result.setup, result.device)
    return digest(ascii([result.gpu, result.run, *(part.model_dump_json() for part in parts)]))


def _read(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _is_whole(path: Path) -> bool:
    try:
        return _read(path) is not None
    except zipfile.BadZipFile:
        return False


def _joined(parts: list[bytes]) -> bytes:
    """Card by card. The cells stay as they were written."""
    whole = pd.concat(pd.read_csv(io.BytesIO(p), dtype=str, keep_default_na=False) for p in parts)
    return whole.sort_values("gpu", kind="stable").to_csv(index=False, lineterminator="\n").encode()
