"""`compare` on real runs of the same code, each from another H100."""

import dataclasses
import functools
import io
import itertools
import json
import shutil

import pandas as pd
import pytest

from reduction_lab.judge import comparing
from reduction_lab.store import load_results
from reduction_lab.store.manifest import read_manifest
from synthetic import ROOT

RUNS = sorted(ROOT.glob("tests/data/cards/*/20*"))
PAIRS = list(itertools.permutations(RUNS, 2))
THRESHOLD = 0.03
read_once = functools.cache(load_results.load_run)


@pytest.fixture(autouse=True)
def _read_each_run_once(monkeypatch):
    monkeypatch.setattr(load_results, "load_run", read_once)


def as_if_on_the_card_of(other, run, folder):
    copy = shutil.copytree(run, folder / f"{run.name}-{other.name}")
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["gpu"]["uuid"] = read_manifest(other).gpu.uuid
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


def with_a_loss(old, new, kernels, monkeypatch):
    """The comparison, had those kernels taken 10% longer in the new run."""
    loaded = {run: read_once(run) for run in (old, new)}
    loaded[new] = [
        dataclasses.replace(
            result,
            times={c: t * 1.1 if c.kernel in kernels else t for c, t in result.times.items()},
        )
        for result in loaded[new]
    ]
    with monkeypatch.context() as patch:
        patch.setattr(load_results, "load_run", loaded.get)
        return comparing.compare(old, new, THRESHOLD)


def test_the_runs_are_of_the_same_code_on_four_cards():
    manifests = list(map(read_manifest, RUNS))
    assert len({manifest.gpu.uuid for manifest in manifests}) == 4
    sources = pd.DataFrame(manifest.studies["frontier"].sources for manifest in manifests)
    used = sources.filter(regex=r"harness|/(cub|thrust)\.cu")
    assert used.shape[1] > 20 and (used.nunique(dropna=False) == 1).all()


def test_no_unchanged_case_is_flagged():
    for old, new in PAIRS:
        assert set(comparing.compare(old, new, THRESHOLD).cases["change"]) - {"not run"} == {"none"}


def test_on_one_card_the_same_differences_fail_four_pairs_of_six(tmp_path):
    found = [
        comparing.compare(old, as_if_on_the_card_of(old, new, tmp_path), THRESHOLD)
        for old, new in itertools.combinations(RUNS, 2)
    ]
    assert [each.regressed for each in found].count(True) == 4


@pytest.mark.parametrize("kernels", [["cub"], ["cub", "thrust"]])
def test_a_loss_of_a_tenth_is_caught_in_every_pair_and_every_long_case(kernels, monkeypatch):
    for old, new in PAIRS:
        found = with_a_loss(old, new, kernels, monkeypatch)
        cases = found.cases
        slowed = cases["case"].str.split().str[0].isin(kernels)
        long = (cases["old_us"] > 300) & cases["case"].str.endswith("cold")
        assert found.regressed and set(cases["change"][slowed & long]) == {"slower"}
        assert set(cases["change"][~slowed]) <= {"none", "not run"}


def test_the_command_says_when_it_has_allowed_for_the_cards(machine):
    printed = machine.run("compare", *RUNS[:2], "--all").stdout
    assert "# the cards differ" in printed and "2% and 0.25 us (5 us" in printed
    assert list(pd.read_csv(io.StringIO(printed), comment="#")) == comparing.COLUMNS
    assert machine.run("compare", RUNS[0], RUNS[0]).stdout.count("#") == 1
