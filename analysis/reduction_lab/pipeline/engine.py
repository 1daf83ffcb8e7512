"""All that touches Snakemake's internals: calling it, and giving the Snakefile its session."""

import contextlib
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import snakemake.cli

from reduction_lab.core import locations
from reduction_lab.core.errors import progress, reporting_errors
from reduction_lab.core.files import write_atomically
from reduction_lab.pipeline.request import Request, read_request
from reduction_lab.pipeline.session import Session

PROBE_BYTES = 1 << 20
# With one of these options, Snakemake runs no job.
WITHOUT_JOBS = (
    "dryrun", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary", "lint",
    "list_rules", "list_target_rules", "list_changes", "list_untracked", "unlock", "touch",
    "delete_all_output", "delete_temp_output", "cleanup_metadata", "report",
)  # fmt: skip

_lent: list[tuple[Session, TextIO]] = []  # by `run`, with the real standard error
_own = contextlib.ExitStack()  # under plain Snakemake, the Snakefile's session


def _parse(arguments: Sequence[str]) -> tuple[Any, Any]:
    with contextlib.redirect_stderr(io.StringIO()) as said:  # it names the profile that it uses
        try:
            return snakemake.cli.parse_args(list(arguments))  # type: ignore[no-any-return]
        except SystemExit:
            pass
    progress(said.getvalue().strip().rpartition("\n")[2])
    sys.exit(2 if said.getvalue() else 0)


def _runs_jobs(options: Any) -> bool:
    return not any(getattr(options, name) for name in WITHOUT_JOBS)


def run(target: str, request: Request, extra: Sequence[str] = ()) -> None:
    """As `snakemake TARGET`, but with none of Snakemake's own output unless there are options."""
    # A cluster's job reads the Snakefile again, and needs the request.
    config = request.model_dump(exclude_unset=True) if request.models else {}
    profile = locations.PROJECT / "profiles" / ("slurm" if request.models else "default")
    is_quiet = not (request.models or extra)
    parser, options = _parse([
        target,
        "--snakefile", str(locations.PROJECT / "Snakefile"),
        "--directory", str(locations.workspace()),
        "--workflow-profile", str(profile),
        "--config", *(f"{key}={json.dumps(value)}" for key, value in config.items()),
        "--quiet", "host", *["rules", "progress"] * is_quiet,
        *extra,
    ])  # fmt: skip
    with Session([target], request, _runs_jobs(options)) as session:
        if is_quiet and not session.outputs():
            return
        if not request.models and "--cores" not in extra:
            options.cores = max(len(session.plan.cards), len(os.sched_getaffinity(0)))
        _lent.append((session, sys.stderr))
        # Snakemake's log keeps the stream that it starts with. `session_for` gives ours back.
        said = io.StringIO()
        with contextlib.redirect_stderr(said if is_quiet else sys.stderr):
            session.succeeded = snakemake.cli.args_to_api(options, parser)
        _lent.clear()
        if not session.succeeded and not session.errors and not session.is_stopping:
            progress(said.getvalue().strip().rpartition("\n")[2].strip())
            # It stops without a word if it cannot write its own log. This write names the cause.
            write_atomically(locations.workspace() / ".snakemake/last-failure", bytes(PROBE_BYTES))


def session_for(config: Mapping[str, Any]) -> Session:
    """Snakemake tells a Snakefile its targets only later, so this reads the command line."""
    if _lent:
        session, sys.stderr = _lent[0]
        return session
    _, options = _parse(sys.argv[1:])
    is_a_remote_job = options.mode != snakemake.cli.ExecMode.DEFAULT
    targets = [] if is_a_remote_job else options.targets or ["all"]
    with reporting_errors():
        for_real = _runs_jobs(options) and not is_a_remote_job
        session = _own.enter_context(Session(targets, read_request(config), for_real))
    if not session.outputs():  # Snakemake then calls no hook
        finish(session, True)
    return session


def finish(session: Session, succeeded: bool) -> None:
    """For Snakemake's hooks. A session that `run` has lent is left by `run`."""
    session.succeeded = succeeded
    with reporting_errors():
        _own.close()


def wanted(workflow: Any, files: Callable[[bool], Iterable[Path | str]]) -> Callable[[Any], Any]:
    """A target's input. `files` is told whether Snakemake only looks at the graph."""

    def of_the_target(_: Any) -> list[str]:
        if plans_jobs := workflow.executor_plugin is not None:
            workflow.execution_settings.use_threads = True  # the jobs share the session
            # The timers of this limit keep waking the scheduler, which competes with the jobs.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        # A rule with no input would count as a job.
        return here([*files(not plans_jobs)] or [locations.PROJECT / "Snakefile"])

    return of_the_target


def add_resources(workflow: Any, amounts: Mapping[str, int]) -> None:
    for name, amount in amounts.items():
        workflow.register_resource(name, amount)


def here(paths: Iterable[Path | str]) -> list[str]:
    """As Snakemake names files: from the workspace, if they are in it."""
    workspace = f"{locations.workspace()}/"
    return [str(path).removeprefix(workspace) for path in paths]
