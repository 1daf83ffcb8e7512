# From the published runs to the tables, the figures, the paper and the README.
# `update` leaves a committed file in place until the new one replaces it. Each rule also has an
# output under build/, so a fresh clone makes the committed files again.

import functools

from reduction_lab.core import locks
from reduction_lab.pipeline import paper_jobs
from reduction_lab.render import markdown, paper

TABLES = expand("figures/{name}.csv", name=["summary", "claims", "literature", "model", "causes"])
MADE = ["unsupported.txt", "summarised", "traced", "quoted"]


def paper_files(_):
    lab.hold(locks.hold(locations.build_folder() / "paper.lock", "the paper"))
    made = expand("build/paper/{name}", name=MADE)
    return ["paper/paper.pdf", *made, *TABLES, *figures_in("figures")]


def figures_in(folder):
    with stopping():
        return [f"{folder}/{name}" for name in paper_jobs.figures()]


@functools.cache
def analysed():
    """Whatever can change a table or a figure, and the sources, whose changes the paper notes."""
    files = matching("experiments/published/*/*/**/*", "experiments/studies/*")
    files += matching("experiments/literature/*", "kernels/**/*", "cmake/*")
    files += [file for file in matching("experiments/harness/**/*") if "__pycache__" not in file]
    files += matching("paper/cards.txt", "paper/lessons/*", "experiments/cpu/tracing.hpp")
    return files + here(sorted(locations.PACKAGE.glob("*/**/*.py")))


def paper_sources(pattern):
    return here(sorted((locations.PROJECT / "paper").rglob(pattern)))


rule paper:
    input:
        paper_files,


rule summarise:
    input:
        lambda _: analysed(),
    output:
        touch("build/paper/summarised"),
        cases=update("figures/summary.csv"),
        literature=update("figures/literature.csv"),
        model=update("figures/model.csv"),
        causes=update("figures/causes.csv"),
    params:
        names=lambda _: digest(str(analysed())),  # dates do not show that a file has gone
    run:
        with lab.job():
            paper_jobs.summarise(output.cases, output.literature)
            paper_jobs.predict(output.model, output.causes)


rule trace:
    input:
        lambda _: analysed(),
    output:
        touch("build/paper/traced"),
        traces=update("paper/lanes/traces.json"),
    run:
        with lab.job():
            paper_jobs.trace(output.traces)


rule judge:
    input:
        lambda _: analysed(),
    output:
        claims=update("figures/claims.csv"),
        data="build/paper/data.json",
    params:
        names=lambda _: digest(str(analysed())),
    run:
        with lab.job():
            paper_jobs.judge(output.claims, output.data)


# The data go out of date with everything else, and spare each figure a look at every run's files.
rule draw:
    input:
        rules.judge.output.data,
    output:
        update("figures/{figure}.svg"),
        "build/paper/figures/{figure}.svg",
    resources:
        drawing=1,
    run:
        with lab.job():
            paper_jobs.draw(f"{wildcards.figure}.svg", output)


rule typeset:
    input:
        rules.judge.output.data,
        lambda _: figures_in("build/paper/figures") + paper_sources("*.typ"),
    output:
        pdf=update("paper/paper.pdf"),
        flags="build/paper/unsupported.txt",
    run:
        with lab.job():
            paper.typeset(Path("build/paper"), Path(output.pdf), Path(output.flags))


# The README and the manual are partly written by hand, so they cannot be outputs.
rule quote:
    input:
        lambda _: paper_sources("*.md"),
        data=rules.judge.output.data,
    output:
        touch("build/paper/quoted"),
    run:
        with lab.job():
            markdown.refresh(Path(input.data))
