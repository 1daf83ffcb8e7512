"""Where a user's kernel stands: its rung of the ladder, and what the model says bounds it."""

import functools
import math

from reduction_lab.judge.model import demands, limits
from reduction_lab.judge.model.prediction import Prediction, predict
from reduction_lab.store import load_results, run_folders
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study.bench_study import RUNGS
from reduction_lab.study.cases import Case


def nearest_rung(n: int, time_us: float, peers: Result) -> Case | None:
    rungs = [case for case in peers.times if case.kernel in RUNGS and case.n == n]
    return min(rungs, key=lambda r: abs(math.log(peers.time(r).estimate / time_us)), default=None)


@functools.cache
def limits_of(gpu: str) -> limits.Limits:
    """From the newest run on that model of card that measured them, published or not."""
    runs = [*run_folders.published_runs(), *run_folders.own_runs()]
    alike = (run for run in runs if run.parent.name == gpu)
    for result in load_results.load_newest(alike, {}, only=[limits.STUDY]):
        return limits.measured(result)
    raise Missing(f"the model needs this card's constants: run `measure {limits.STUDY}` once.")


def bound(case: Case, result: Result) -> tuple[Prediction, bool]:
    """And whether the model could weigh latency, which takes the machine code."""
    for counter in (*demands.COUNTS, "warps"):
        result.value(case, counter)  # or it says why not
    row = result.rows[case]
    own = demands.Demands({demands.elements_a_thread(case, row): row})
    return predict(case, row, own, limits_of(result.gpu), result.device.l2_bytes), own.has_code
