"""The commands behind the Snakemake rules. Not for users: `python -m reduction_lab.jobs`.

Each imports only what it needs, so measuring never loads what only the paper does.
"""

import sys
from pathlib import Path

from reduction_lab.errors import LabError, reporting_errors


def run(job: str, *arguments: str) -> None:
    paths = [Path(argument) for argument in arguments]
    if job in ("build", "time", "examine", "report"):
        from reduction_lab import card_jobs

        card_jobs.run(job, *arguments)
    elif job == "conclude":
        from reduction_lab import workflow

        workflow.conclude(path for path in arguments if path.startswith(workflow.RECEIPTS))
    elif job == "markdown":
        from reduction_lab import markdown

        markdown.refresh(*paths)
    else:
        from reduction_lab import paper

        if job == "tables":
            paper.write_tables(*paths)
        elif job == "figures":
            paper.write_figures()
        elif job == "typeset":
            paper.typeset(*paths)
        else:
            raise LabError(f"There is no job '{job}'.")


if __name__ == "__main__":
    with reporting_errors():
        run(*sys.argv[1:])
