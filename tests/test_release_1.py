"""What a user of the first release has keeps working: a run, a flat kernel and a study."""

import gzip
import json
import shutil

import pandas as pd
import pytest

from reduction_lab.core.files import digest
from reduction_lab.judge import summary
from reduction_lab.store import load_results
from synthetic import ROOT

KEPT = ROOT / "tests/data/release_1"
[RUN] = KEPT.glob("results/*/20*")


@pytest.fixture
def user(machine):
    shutil.copytree(KEPT, machine.workspace, dirs_exist_ok=True)
    return machine


def test_its_run_gives_the_tables_that_it_gave_then(user):
    user.run("report", RUN.name)
    for name in ("summary.csv", "claims.csv"):
        [table] = user.workspace.glob(f"results/reports/*/{name}")
        then = pd.read_csv(KEPT / "reported" / name)
        pd.testing.assert_frame_equal(pd.read_csv(table)[then.columns], then)


@pytest.mark.parametrize("name", ["task", "length", "lengths", "sms", "divisions"])
def test_its_run_opens_whole_with_a_parameter_whose_name_is_now_built_in(user, name):
    run = user.workspace / RUN.relative_to(KEPT)
    manifest = json.loads((run / "manifest.json").read_text())
    files = manifest["studies"]["mine"]["files"]
    for file in files:
        pack, unpack = (gzip.compress, gzip.decompress) if file.endswith(".gz") else (bytes, bytes)
        content = unpack((run / "mine" / file).read_bytes())
        renamed = pack(content.replace(b"inputs_per_thread", name.encode()))
        (run / "mine" / file).write_bytes(renamed)
        files[file] = digest(renamed)
    (run / "manifest.json").write_text(json.dumps(manifest))
    shutil.copy(run / "mine/study.yaml", user.workspace / "experiments/studies/mine.yaml")

    assert f"'{name}' is a built-in name" in user.run("report", RUN.name).stderr
    for file, column in (("summary.csv", "median_us"), ("claims.csv", "effect")):
        [table] = user.workspace.glob(f"results/reports/*/{file}")
        then = pd.read_csv(KEPT / "reported" / file)
        pd.testing.assert_series_equal(pd.read_csv(table)[column], then[column])


def test_its_parameters_come_back_with_their_types():
    [result] = load_results.load_run(RUN)
    options = [case.options for case in result.cases]
    assert {"UNROLL": 4, "inputs_per_thread": 32} in options and {"grid": "fill"} in options
    assert {"flags": "-Xptxas -dlcm=cg", "inputs_per_thread": 8} in options
    assert [case.options for case in result.cases if case.is_twin] == [{}]


def test_a_parameter_may_be_named_like_an_axis():
    [fastest] = summary.fastest_by_size(load_results.load_run(RUN)).to_dict("records")
    assert "mine" in (fastest["kernel"], fastest["next"])


def test_its_study_is_measured_into_a_run_that_compares_with_the_old(user):
    user.run("measure", "mine", "--no-evidence", "--processes", "2")
    [new] = user.workspace.glob("results/synthetic/20*")
    compared = user.run("compare", RUN, new, "--threshold", "999")
    assert f"Of {len(pd.read_csv(RUN / 'mine/cases.csv'))} cases" in compared.stderr
