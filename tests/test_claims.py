"""From made-up times to verdicts and warnings."""

import dataclasses

import numpy as np
import pytest

from reduction_lab.core import statistics, wording
from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.judge import claims, warnings
from reduction_lab.store.manifest import StudyRecord
from reduction_lab.store.study_result import Result
from reduction_lab.study import pairing
from reduction_lab.study.cases import expand
from reduction_lab.study.schema import Study

DRIFT = np.array([1, 1.5, 0.7, 2, 1.1])  # what a process does to all of its cases alike


def result_of(time, checks=(), conditions=(), sizes=(1000,)):
    study = Study(
        title="",
        question="",
        cases=[{"kernel": ["old", "new"], "n": list(sizes)}],
        claims=[{"id": "claim", "says": "", "checks": checks}] if checks else [],
    )
    cases = expand(study, NOMINAL_DEVICE)
    record = StudyRecord(
        date="", commit="", dirty=None, sources={}, module_options={}, files={},
        conditions=conditions,
    )  # fmt: skip
    rows = {case: {"status": "ok", "result": "7"} for case in cases}
    times = {case: time(case) * DRIFT for case in cases}
    return Result("study", study, "gpu", "run", NOMINAL_DEVICE, None, record, rows, times)


def decide(gains, *checks):
    """`gains` are old over new, by size."""
    result = result_of(lambda c: gains[c.n] if c.kernel == "old" else 1, checks, sizes=gains)
    return claims.decide(result)[0]


def test_pairing_cancels_what_a_process_does_to_both_cases():
    found = decide({1000: 1.05}, {"effect": "old.time / new.time", "at_least": 1.03})
    assert found.verdict == "holds"
    assert found.effect == pytest.approx((1.05, 1.05, 1.05))


def test_a_model_that_takes_a_built_in_name_changes_no_other_quantity():
    plain = result_of(lambda _: 1)
    study = plain.study.model_copy(update={"models": {"warps": "n / 500"}})
    case = plain.cases[0]
    counted = {case: {"status": "ok", "warps": 100, "warp_instructions": 700}}
    result = dataclasses.replace(plain, study=study, rows=counted)
    assert result.value(case, "warps") == 2
    assert result.value(case, "instructions_per_warp") == 7
    assert pairing.underlying("warps", study) == {"n"}
    assert pairing.underlying("instructions_per_warp", study) == {"warp_instructions", "warps"}


def test_an_inconclusive_verdict_says_why():
    noisy = np.array([0.9, 1, 1.05, 1.1, 1.2])
    found = decide({1000: noisy}, {"effect": "old.time / new.time", "at_least": 1.03})
    assert found.verdict == "inconclusive"
    assert "needs at least 1.03, and the interval lies on both sides" in found.reason


@pytest.mark.parametrize(
    ("spread", "shown"),
    [(0.05, "1.03 (0.934 to 1.14)"), (0.001, "1.030 (1.028 to 1.032)"),
     (0.0001, "1.0300 (1.0298 to 1.0302)")],
)  # fmt: skip
def test_an_inconclusive_interval_has_the_digits_that_show_it_around_the_threshold(spread, shown):
    gains = 1.03 * np.exp(spread * np.array([-2, -1, 0, 1, 2]))
    found = decide({1000: gains}, {"effect": "old.time / new.time", "at_least": 1.03})
    assert f"is {shown}; the claim needs at least 1.03" in found.reason
    assert wording.with_interval(found.effect, found.digits) == shown


def test_a_claim_takes_its_weakest_check_and_its_first_effect():
    holding = {"effect": "old.time / new.time", "near": 2.1}
    found = decide({1000: 2}, holding, {"effect": "new.time / old.time", "at_least": 1})
    assert (found.verdict, found.effect.estimate) == ("contradicted", pytest.approx(2))
    assert found.decided_by == 1
    found = decide({1000: 2}, holding, {"effect": "old.branches", "at_most": 0})
    assert found.verdict == "not measured" and "without --no-evidence" in found.reason


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("geomean(old.time / new.time)", 2**0.25),
        ("least(old.time / new.time)", 0.5),
        ("most(old.time / new.time)", 4),
        ("least(old.time / new.time, new.time / old.time)", 0.25),
        ("most(new.time / old.time, old.time / new.time)", 4),
        ("least(geomean(old.time / new.time, 2))", 0.5),
        ("geomean(min(old.time, new.time) / new.time)", 0.5**0.5),
        ("crossing(old.n, old.time / new.time)", 30),
    ],
)
def test_effects_across_an_axis(effect, expected):
    gains = {40: 0.5, 10: 4, 30: 0.5, 20: 2}
    found = decide(gains, {"effect": effect, "across": ["n"], "at_least": 0})
    assert found.effect.estimate == pytest.approx(expected)


def test_a_quiet_run_has_no_warning():
    assert warnings.warnings(result_of(lambda _: 50, conditions=[{"other_processes": 0}])) == []


@pytest.mark.parametrize(
    ("time", "conditions", "warning"),
    [
        (lambda _: 0.001, [], "above the 1000 GB/s that the card's pins allow"),
        (lambda case: 52 if case.is_twin else 50, [], "The A/A pair differs by 4.0%"),
        (lambda _: 50, [{"throttle_reasons": ["power brake"]}], "throttled: power brake"),
        (lambda _: 50, [{"other_processes": 1}], "Another process was on the card"),
    ],
)
def test_what_makes_a_run_doubtful_is_flagged(time, conditions, warning):
    assert warning in warnings.warnings(result_of(time, conditions=conditions))[0]


GAIN = {"effect": "old.time / new.time", "at_least": 1.03}
NOISY = np.array([0.9, 1.1, 1.3, 1.5, 1.7])


@pytest.mark.parametrize(
    ("effect", "threshold"),
    [
        ("least(old.time / new.time)", {"at_least": 1.03}),
        ("most(new.time / old.time)", {"at_most": 0.97}),
        ("1 / least(old.time / new.time)", {"at_most": 0.97}),
    ],
)
def test_a_claim_about_every_point_needs_every_points_interval(effect, threshold):
    check = {"effect": effect, "across": ["n"], **threshold}
    assert decide({10: 1.1, 20: 1.3}, check).verdict == "holds"
    assert decide({10: 1.1, 20: NOISY}, check).verdict == "inconclusive"
    assert decide({10: 0.9, 20: NOISY}, check).verdict == "contradicted"


def test_a_twin_is_compared_with_its_case_and_not_with_itself():
    [ratio] = warnings.twin_ratios(result_of(lambda case: 52 if case.is_twin else 50)).values()
    assert ratio.estimate == pytest.approx(1.04)


def test_a_failed_control_leaves_no_verdict():
    control = {"effect": "new.time / old.time", "at_least": 1, "control": True}
    for gain in (1.01, 2):
        found = decide({1000: gain}, GAIN, control)
        assert found.verdict == "inconclusive" and found.reason.startswith("A control failed")
        assert (found.decided_by, decide({1000: gain}, control, GAIN).decided_by) == (1, 0)


def test_no_interval_is_narrower_than_the_events_tick():
    result = result_of(lambda case: (6.144 if case.kernel == "old" else 5.12) / DRIFT, [GAIN])
    assert claims.decide(result)[0].verdict == "holds"
    coarse = dataclasses.replace(result, tick_us=statistics.tick([5.12, 6.144, 5.12, 8.192]))
    assert claims.decide(coarse)[0].verdict == "inconclusive"
    assert coarse.time(coarse.cases[1]) == pytest.approx((5.12, 5.12 - 0.512, 5.12 + 0.512))


@pytest.mark.parametrize(
    ("before", "said"),
    [
        ([GAIN], ""),
        ([GAIN | {"cases": {"unused": {"n": 1}}, "effect": "old.time  / new.time"}], ""),
        ([GAIN | {"at_least": 3}], "check 1: at_least was 3.0"),
        ([GAIN | {"at": {"n": 1000}}], "check 1: at was {'n': 1000}"),
        ([GAIN, GAIN], "check 2 was removed"),
        ([], "the claim was added"),
    ],
)
def test_a_claim_edited_after_its_run_is_amended(before, said):
    then, now = (result_of(lambda _: 1, checks) for checks in (before, [GAIN]))
    assert claims.decide(dataclasses.replace(now, as_measured=then.study))[0].amended == said


def test_a_card_is_matched_by_its_whole_name():
    assert wording.same_card("H200", "NVIDIA H200")
    assert not any(wording.same_card("H200", name) for name in ("NVIDIA GH200 480GB", "H200 NVL"))
