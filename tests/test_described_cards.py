"""The main job from plan to report, on stand-ins for six cards that we do not have."""

import html
import re

import pandas as pd
import pytest

import synthetic
from reduction_lab.judge.standing import standing
from reduction_lab.render.figures.figure_points import our_panels
from reduction_lab.store import load_results
from reduction_lab.study import lessons, study_files
from synthetic.cards import CARDS

pytestmark = pytest.mark.integration


class Job:
    def __init__(self, tools, folder, card):
        self.card, machine = card, synthetic.Machine(tools, folder / "a work space")
        self.printed = machine.run("measure", "--processes", "2", **card.variables).stdout
        self.results = {result.name: result for result in load_results.load_run(*machine.runs())}
        [report] = machine.workspace.glob("results/reports/*")
        self.claims = pd.read_csv(report / "claims.csv").set_index("claim")
        self.page = html.unescape(re.sub(r"src='[^']*'", "", (report / "report.html").read_text()))


@pytest.fixture(scope="module", params=CARDS)
def job(request, tools, tmp_path_factory):
    return Job(tools, tmp_path_factory.mktemp(request.param), CARDS[request.param])


def test_every_study_is_measured_and_no_figure_is_empty(job):
    assert job.results.keys() == study_files.by_name().keys()
    empty = [
        figure.file(name)
        for name, result in job.results.items()
        for figure in result.study.figures
        if not any(point.kernel for panel in our_panels(figure, result) for point in panel.points)
    ]
    assert empty == []


def test_grids_and_sweeps_follow_the_card(job):
    grids = {case.grid for case in job.results["threadfence"].cases}
    assert 16 * job.card.sms in grids and 2112 not in grids
    assert 320 * job.card.sms in {case.grid for case in job.results["work_equivalence"].cases}
    ladder = job.results["ladder"]
    shares = {ladder.value(case, "sms") / job.card.sms for case in ladder.times}
    assert any(0.55 < share < 0.7 for share in shares) and any(share < 0.3 for share in shares)


def test_a_source_with_more_sms_than_the_card_is_inconclusive_and_says_why(job):
    claims = [c for r in job.results.values() for c in r.study.claims if c.source_card]
    too_large = {claim.id for claim in claims if claim.source_card.sms > job.card.sms}
    reasons = job.claims["scaled_reason"].dropna()
    assert set(reasons[reasons.str.contains(f"the card has {job.card.sms} SMs")].index) == too_large
    for claim in too_large:
        row = job.claims.loc[claim]
        assert row["scaled_verdict"] == "inconclusive" and pd.isna(row["reproduction"])
        assert f". {row['scaled_reason']}" in job.page


def test_a_premise_that_fails_makes_its_claim_inconclusive(job):
    def fails(claim):
        row = job.claims.loc[claim]
        return row["verdict"] == "inconclusive" and "does not meet a premise" in row["reason"]

    assert fails("fence-twice-as-fast") == (2 * job.card.l2_bytes > 2**27)
    # Blocks of 1024 threads leave a third of such an SM empty.
    assert fails("active-threads-predict-time") == (job.card.threads_per_sm == 1536)


def test_the_report_gives_the_sms_granted_and_says_how_to_tune(job):
    assert f"{job.card.name.removeprefix('NVIDIA ')} (this run), 14 SMs:" in job.page
    assert "13 SMs" not in job.page
    untuned = f"The library is not tuned for sm_{job.card.architecture}"
    assert untuned in job.printed and untuned in job.page and "./reproduce tune" in job.page


def test_a_cause_is_called_true_or_false_only_on_evidence_about_it(job):
    """The stand-in gives CUB and the library much the same time, so no lead is found."""
    for name, result in job.results.items():
        for cause in lessons.lesson_of(name, result.study).causes:
            verdicts = set(job.claims.loc[cause.claims, "verdict"])
            if standing(cause, result) in ("supports", "differs"):
                assert verdicts & {"holds", "contradicted"}, cause.says
    [cause] = lessons.written()["argmax"].causes
    assert job.claims.loc["arg-beats-cub", "verdict"] == "contradicted"
    assert standing(cause, job.results["argmax"]) == "absent"
