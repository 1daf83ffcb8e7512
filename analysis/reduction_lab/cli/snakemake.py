"""Starting Snakemake for a command."""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence

from reduction_lab.core import locations
from reduction_lab.core.errors import FAILED, LabError
from reduction_lab.core.files import write_atomically
from reduction_lab.pipeline.request import Request

PR_SET_PDEATHSIG = 1
CANCELLING_S = 10
PROBE_BYTES = 1 << 20


def run(target: str, request: Request, cards: int = 1, extra: Sequence[str] = ()) -> int:
    profile = locations.PROJECT / "profiles" / ("slurm" if request.models else "default")
    config = (f"{k}={json.dumps(v)}" for k, v in request.model_dump(exclude={"run"}).items())
    command = [
        sys.executable, "-m", "snakemake", target,
        "--snakefile", str(locations.PROJECT / "Snakefile"),
        "--directory", str(locations.workspace()),
        "--workflow-profile", str(profile),
        "--config", *config,
        *([] if request.models else ["--cores", str(max(cards, len(os.sched_getaffinity(0))))]),
        # Jobs here tell their own progress. A cluster's cannot, and a dry run has none.
        "--quiet", "host" if request.models or extra else "all",
        *extra,
    ]  # fmt: skip
    libc = ctypes.CDLL(None)
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        # If only this process is killed, Snakemake finishes its running jobs and starts no more.
        preexec_fn=lambda: libc.prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
    )
    try:
        status = process.wait()
    except KeyboardInterrupt:
        # Ctrl-C reached Snakemake too, which needs time to cancel what it has submitted.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(CANCELLING_S if request.models else 0)
        process.kill()  # its Slurm plugin may sleep for minutes after cancelling
        raise
    if status not in (0, FAILED):  # with FAILED, it has said why
        # Snakemake stops without a word if it cannot write its own log. This write names the cause.
        write_atomically(locations.workspace() / ".snakemake/last-failure", bytes(PROBE_BYTES))
        raise LabError("The workflow stopped; see above. The same command resumes it.")
    return status
