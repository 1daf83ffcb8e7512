"""The generated files: tables, figures and the PDF, from published runs alone."""

import json
import shutil
from pathlib import Path

from reduction_lab import (
    illustrating,
    literature,
    loading,
    locations,
    overview,
    runs,
    summary,
    tables,
    validation,
)
from reduction_lab.errors import LabError, progress
from reduction_lab.files import write_atomically


def write_tables(data: Path) -> None:
    results = loading.load_newest(runs.published_runs(), validation.load())
    if not results:
        raise LabError("The paper needs a run under experiments/published/, and there is none.")
    folder = locations.workspace() / "figures"
    for name, table in {
        "summary": summary.summary_table(results),
        "claims": summary.claims_table(results),
        "literature": literature.comparison_table(results),
    }.items():
        write_atomically(folder / f"{name}.csv", tables.to_csv(table))
    write_atomically(data, json.dumps(overview.overview(results), allow_nan=False))


def write_figures() -> None:
    known = validation.load()
    for name, svg in illustrating.figures(loading.load_newest(runs.published_runs(), known), known):
        write_atomically(locations.workspace() / "figures" / name, svg)


def typeset(data: Path, flags: Path) -> None:
    """Writes the PDF, and to `flags` each sentence that the data no longer support."""
    try:
        import typst  # only here: a machine that measures need not have it
    except ImportError:
        raise LabError("The paper needs Typst: pip install typst.") from None

    # Typst reads from one tree, and the sources may be in a read-only package.
    tree = data.parent / "tree"
    shutil.rmtree(tree, ignore_errors=True)
    ignored = shutil.ignore_patterns("*.pdf", "*.csv")
    shutil.copytree(
        locations.PROJECT / "paper", tree, ignore=ignored, copy_function=shutil.copyfile
    )
    shutil.copytree(locations.workspace() / "figures", tree / "figures", ignore=ignored)
    shutil.copyfile(data, tree / "data.json")
    try:
        compiler = typst.Compiler(str(tree / "paper.typ"), ignore_system_fonts=True)
        pdf = compiler.compile(format="pdf")
        unsupported = json.loads(compiler.query("<unsupported>", field="value"))
    except typst.TypstError as error:
        raise LabError(f"Typst could not set the paper: {error}") from None
    assert isinstance(pdf, bytes)
    write_atomically(locations.workspace() / "paper/paper.pdf", pdf)
    write_atomically(flags, "".join(f"{line}\n" for line in dict.fromkeys(unsupported)))
    for line in dict.fromkeys(unsupported):
        progress(f"The data no longer support a sentence of the paper, marked in red: {line}")
