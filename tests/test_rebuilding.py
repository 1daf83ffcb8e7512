"""`paper` in a fresh clone, and what it changes after an edit, a new study or a sent run."""

import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import synthetic
from clones import changes, clone_of, follow
from reduction_lab.core.files import digest
from reduction_lab.judge import warnings
from reduction_lab.store.manifest import _checksum
from reduction_lab.study import outline

# They are large, so they are committed only with a run.
LARGE = [" M docs/report.html", " M paper/paper.pdf"]
PROSE_TEST = "test_the_quoted_runs_support_every_sentence_in_at_most_12_pages"


@pytest.fixture(scope="module")
def rebuilt(repository, tools, tmp_path_factory):
    """The README's first command with no GPU. The other tests start from what it leaves."""
    clone = clone_of(repository, tmp_path_factory.mktemp("rebuilt"))
    shutil.rmtree(clone / "figures")
    (clone / "paper/paper.pdf").unlink()
    (clone / "docs/report.html").unlink()
    machine = synthetic.Machine(tools, clone)
    machine.command = [sys.executable, clone / "reproduce"]
    machine.printed = follow("README.md", clone, machine.environment | {"SYNTHETIC_GPUS": "0"})
    machine.changed = changes(clone)
    git(clone, "add", "--all")
    return machine


def git(clone, *arguments):
    subprocess.run(["git", *arguments], cwd=clone, check=True, capture_output=True)


def edits(clone):
    return [line[3:] for line in changes(clone) if line[1] != " "]


@pytest.fixture
def lab(rebuilt):
    yield rebuilt
    git(rebuilt.workspace, "checkout", "--", ".")
    git(rebuilt.workspace, "clean", "-fd")


def test_the_readme_without_a_gpu_rebuilds_every_generated_file_the_same(rebuilt, quoted):
    assert "No GPU" in rebuilt.printed
    has_moved_on = any(any(warnings.edited(result)) for result in quoted)
    assert set(rebuilt.changed) <= set(LARGE * has_moved_on)


@pytest.mark.integration
def test_an_edit_to_one_study_remakes_its_own_figures_and_the_shared_pages(lab):
    edited = lab.workspace / "experiments/studies/rows.yaml"
    edited.write_text(edited.read_text().replace("title: ", "title: Many ", 1))
    plain = [sys.executable, "-m", "snakemake", "paper", "-n"]
    environment = lab.environment | {"PYTHONPATH": ""}
    printed = subprocess.check_output(plain, cwd=lab.workspace, env=environment, text=True)
    outputs = re.findall(r"^ +output: build/paper/([\w/]*)", printed, re.M)
    shared = {"trace", "analyse_together", "typeset", "web_page"}
    assert set(outputs) == {"analyse/rows", "draw/rows", *shared}


@pytest.mark.integration
def test_a_source_with_an_older_date_is_graded_again(lab):
    source = lab.workspace / "experiments/literature/dakkak.csv"
    table = pd.read_csv(source, dtype=str)
    table.loc[0, "value"] = str(float(table.loc[0, "value"]) * 3)
    table.to_csv(source, index=False)
    os.utime(source, (0, 0))
    shutil.rmtree(lab.workspace / ".snakemake")
    lab.run("paper")
    assert {"figures/claims.csv", "figures/literature.csv"} <= set(edits(lab.workspace))


def with_other_noise(run, copy):
    shutil.copytree(run, copy)
    manifest, noise = json.loads((copy / "manifest.json").read_text()), np.random.default_rng(36)
    for name, record in [("", manifest), *manifest["studies"].items()]:
        record["date"] = "2099" + record["date"][4:]
        if name:
            samples = pd.read_csv(file := copy / name / "samples.csv.gz")
            group = samples.groupby(["case", "process"]).ngroup().to_numpy()
            samples["time_us"] *= noise.lognormal(0, 0.03, len(samples))[group]
            file.write_bytes(gzip.compress(samples.round(3).to_csv(index=False).encode()))
            record["files"][file.name] = digest(file.read_bytes())
    manifest["checksum"] = _checksum(manifest)
    (copy / "manifest.json").write_text(json.dumps(manifest))
    return copy


@pytest.mark.integration
def test_another_h100s_run_adds_rows_and_changes_no_prose_and_fails_no_test(lab, tmp_path):
    clone, readme = lab.workspace, (lab.workspace / "README.md").read_text()
    ours = clone / "experiments/published" / outline.read().runs[0]
    rows = len(pd.read_csv(clone / "figures/claims.csv"))
    lab.run("publish", with_other_noise(ours, tmp_path / "20990101-000000-abcd"))
    assert "no longer support" not in lab.run("paper").stderr

    now = (clone / "README.md").read_text().splitlines()
    assert set(readme.splitlines()) <= set(now)
    assert any(line.startswith("| H100 80GB HBM3 (later run) | 22 |") for line in now)
    assert len(pd.read_csv(clone / "figures/claims.csv")) > rows
    assert not [name for name in edits(clone) if name.endswith((".svg", ".typ", "library.md"))]
    chosen = ["tests/test_published.py", "tests/test_paper.py::" + PROSE_TEST]
    lab.run("test", *chosen, "--numprocesses=0", PYTHONPATH="")


@pytest.mark.integration
def test_a_study_with_its_text_takes_its_kernel_its_file_and_one_folder(lab):
    lab.add_kernel("int mine;")
    lab.write("paper/studies/mine/lesson.yaml", "answer: {says: It is., holds: [faster]}")
    start = '#import "/displays.typ": *\n'
    lab.write("paper/studies/mine/section.typ", start + '= Mine\nIt gains #e("faster").')
    lab.write("paper/studies/mine/readme.typ", start + 'Mine gains #e("faster").')
    assert "  It is.\n" in lab.run("measure", "mine").stdout
    lab.run("publish", "synthetic")
    pages = (lab.workspace / "paper/paper.pdf").read_bytes()
    lab.run("paper")
    readme = (lab.workspace / "README.md").read_text()
    assert re.search(r"\*\*Is mine faster\?\*\*\nMine gains \d\.\d+ \(Synthetic\)", readme)
    assert "It is." in (lab.workspace / "docs/report.html").read_text()
    assert b"Mine" in (lab.workspace / "paper/paper.pdf").read_bytes() != pages


@pytest.mark.integration
def test_a_paper_that_is_killed_fails_or_is_built_twice_loses_no_file(lab):
    clone = lab.workspace
    for archive in clone.glob("build/paper/**/*.zip"):
        archive.unlink()
    killed = lab.start("paper")
    while not list(clone.glob("build/paper/draw/*.zip")):
        assert killed.poll() is None, killed.stderr.read()
        time.sleep(0.05)
    waiting = lab.start("paper")
    os.killpg(killed.pid, signal.SIGSTOP)
    assert any("Waiting: another" in line for line in waiting.stderr)
    lab.write("paper/paper.typ", "#panic()")
    os.killpg(killed.pid, signal.SIGKILL)
    killed.communicate()
    assert "Typst could not" in waiting.communicate()[1] and waiting.returncode == 2
    assert edits(clone) == ["paper/paper.typ"]
