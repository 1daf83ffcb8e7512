"""Runs that earlier releases published, cut down to a few studies, open whole."""

import io

import pandas as pd
import pytest

from reduction_lab.core import tables
from reduction_lab.judge import summary
from reduction_lab.pipeline import publishing
from reduction_lab.store import load_results
from reduction_lab.study import validation
from synthetic import ROOT

# Each folder also has the tables that its release made from its first run.
FORMATS = {1: ROOT / "tests/data/cards", 2: ROOT / "tests/data/release_2"}
RUNS = {version: sorted(folder.glob("*/20*")) for version, folder in FORMATS.items()}


@pytest.mark.parametrize("run", RUNS[1] + RUNS[2], ids=lambda run: run.name)
def test_a_run_opens_with_every_cell(run):
    assert list(publishing.errors(run)) == []
    results = {result.name: result for result in load_results.load_run(run)}
    assert results.keys() == {folder.name for folder in run.iterdir() if folder.is_dir()}
    for name, result in results.items():
        rows = {case.name: row for case, row in result.rows.items()}
        assert list(rows) == list(pd.read_csv(run / name / "cases.csv")["case"])
        timed = set(pd.read_csv(run / name / "samples.csv.gz")["case"])
        assert {case.name for case in result.times} == timed
        for file in (run / name).glob("*.csv"):
            numbers = pd.read_csv(file, index_col="case").select_dtypes("number")
            for (case, column), value in numbers.stack().dropna().items():
                assert float(rows[case][column]) == value, (file.name, case, column)


@pytest.mark.parametrize("version", FORMATS)
def test_a_run_gives_the_times_and_verdicts_that_it_gave_then(version):
    results = {result.name: result for result in load_results.load_run(RUNS[version][0])}
    evidence = {"code.csv", "counters.csv", "sanitizer.csv"}
    assert evidence < results["early_return"].record.files.keys()
    for name, table in (("summary", summary.summary_table), ("claims", summary.claims_table)):
        then = pd.read_csv(FORMATS[version] / f"reported/{name}.csv")
        reported = [results[study] for study in then["study"].unique()]
        now = pd.read_csv(io.StringIO(tables.to_csv(table(reported))))
        pd.testing.assert_frame_equal(now[then.columns], then)


def test_a_claim_whose_new_test_the_run_cannot_meet_keeps_the_verdict_of_its_own():
    [run] = RUNS[2]
    then, now = (
        summary.claims_table(load_results.load_run(run, studies)).set_index("claim")
        for studies in ({}, validation.load())
    )
    assert now.loc[then.index, "verdict"].equals(then["verdict"])
    assert "the earlier test's verdict" in now.loc["segments-beat-cub", "amended"]
