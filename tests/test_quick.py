"""`measure --quick`, and what is shown where counters are not permitted."""

import dataclasses

import pandas as pd

from reduction_lab.judge import claims
from reduction_lab.measure.planning import StudyPlan
from synthetic import STUDY

SOURCED = STUDY.replace("  - id: faster\n", "  - id: faster\n    source: harris\n")
CAUSED = SOURCED.replace(
    "reduce1.time, at_least: 1.03}]",
    "reduce1.time, at_least: 1.03},\n      {effect: reduce0.warps / reduce1.warps, at_least: 1}]",
)


def claims_of(machine, printed):
    page = machine.workspace / printed.split("Report: ")[1].strip()
    return pd.read_csv(page.with_name("claims.csv")).set_index("claim"), page.read_text()


def test_it_takes_the_deciding_cases_says_so_and_is_never_taken_for_a_whole_run(machine):
    machine.add_study(text=SOURCED)
    machine.add_study("own")
    done = machine.run("measure", "tiny", "own", "--quick")
    assert "3 of 10 cases" in done.stderr and "; own." in done.stderr
    verdicts, page = claims_of(machine, done.stdout)
    assert verdicts["verdict"].to_dict() == {"faster": "holds"}
    assert "leaves out our own claims" in done.stdout and "leaves out our own claims" in page
    assert len(machine.launches()) == 3 and not machine.launches("sanitize")
    assert "it is a quick run" in machine.run("publish", *machine.runs(), status=2).stderr
    machine.run("measure", "tiny", "--processes", "3", "--no-evidence")
    assert len(machine.runs()) == 2 and len(machine.launches()) == 6
    assert "have none" in machine.run("measure", "own", "--quick", status=2).stderr


def test_without_counters_a_claim_shows_its_timing_and_says_that_it_lacks_its_cause(machine):
    machine.add_study(text=CAUSED)
    printed = machine.run("measure", "tiny", "--processes", "2", SYNTHETIC_NCU="refused").stdout
    verdicts, page = claims_of(machine, printed)
    assert set(verdicts["verdict"]) == {"not measured"}
    assert verdicts["timing_verdict"].dropna().to_dict() == {"faster": "holds"}
    assert "holds*         faster" in printed and "lacks its cause" in printed
    assert "it lacks its cause" in page


def reasons(findings):
    return [(found.reason, found.scaled and found.scaled.reason) for found in findings]


def test_the_quick_cases_give_every_sourced_claim_the_verdict_of_the_whole_study(quoted):
    for result in (result for result in quoted if result.gpu == "h100-80gb-hbm3"):
        plan = StudyPlan.within("quick", result.name, result.study, result.device)
        rows = {case: result.rows[case] for case in plan.cases if not case.is_twin}
        part = claims.decide(dataclasses.replace(result, study=plan.study, rows=rows))
        sourced = [found for found in claims.decide(result) if found.claim.source != "ours"]
        assert reasons(part) == reasons(sourced)
