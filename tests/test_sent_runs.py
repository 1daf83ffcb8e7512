"""Each way in which a run that was sent can be wrong gets one message, which names the cause."""

import json
import re
import shutil
import uuid
from pathlib import Path

import pytest

import sent_runs
from reduction_lab.core import tables
from reduction_lab.core.errors import LabError
from reduction_lab.core.files import digest
from reduction_lab.judge import summary
from reduction_lab.pipeline import publishing
from reduction_lab.store import load_results
from reduction_lab.store.manifest import _checksum
from reduction_lab.study import validation
from synthetic import STUDY


@pytest.fixture
def sent(measured, workspace, monkeypatch):
    """A run published from a clean commit, with the table and the README made again."""
    monkeypatch.setattr(validation, "load_valid", dict)  # reading every study takes seconds
    [own] = measured.runs()
    run = publishing.publish(own)
    table = summary.summary_table(load_results.load_run(run))
    measured.write("figures/summary.csv", tables.to_csv(table))
    measured.write("README.md", "<!-- generated: answers -->\n| Synthetic |\n<!-- end -->\n")
    return run


def tiny(manifest):
    return manifest["studies"]["tiny"]


def edit(run, change):
    manifest = json.loads((run / "manifest.json").read_text())
    change(manifest)
    manifest["checksum"] = _checksum(manifest)  # as if `measure` had written it
    (run / "manifest.json").write_text(json.dumps(manifest))


def edited(change):
    return lambda run: edit(run, change)


def noted(text):
    """In the study's file, as `measure` would have stored it."""

    def change(run):
        file = run / "tiny/study.yaml"
        file.write_text(f"{file.read_text()}# {text}\n")
        edit(run, lambda m: tiny(m)["files"].update({file.name: digest(file.read_bytes())}))

    return change


def linked(run):
    real = (run / "tiny/cases.csv").rename(run.parents[3] / "cases.csv")
    (run / "tiny/cases.csv").symlink_to(real)


def measured_again(run, counters=True):
    later = shutil.copytree(run, run.with_name("later"))
    edit(later, lambda m: [record.update(date="2999") for record in (m, tiny(m))])
    if not counters:
        (later / "tiny/counters.csv").unlink()
        edit(later, lambda m: tiny(m)["files"].pop("counters.csv"))


FAULTS = {
    "holds the card's UUID": edited(lambda m: m["gpu"].update(uuid=str(uuid.UUID(int=7)))),
    "belongs under synthetic/": lambda run: run.parent.rename(run.parents[1] / "my-card"),
    "is not in a card's folder": lambda run: run.rename(run.parents[1] / run.name),
    "only letters, digits": lambda run: run.rename(run.with_name(".my run")),
    "synthetic/run.zip is not a run": lambda run: (run.parent / "run.zip").touch(),
    "notes.txt is not a run": lambda run: (run.parents[1] / "notes.txt").touch(),
    "with its manifest.json": lambda run: (run / "manifest.json").unlink(),
    "manifest.json cannot be read": lambda run: (run / "manifest.json").write_text("{"),
    "does not list tiny/.DS_Store": lambda run: (run / "tiny/.DS_Store").touch(),
    "cases.csv is a symbolic link": linked,
    "cases.csv has changed": lambda run: (run / "tiny/cases.csv").write_text("case\n"),
    "over the limit": edited(lambda m: m["setup"].update(driver=" " * publishing.MAX_BYTES)),
    "it is a quick run": edited(lambda m: m["setup"].update(scope="quick")),
    "keep one of the two": lambda run: shutil.copytree(run, run.with_name("best")),
    "tiny has no counters": lambda run: measured_again(run, counters=False),
    "it records no commit": edited(lambda m: m.update(commit="", dirty=None)),
    "it was measured with uncommitted": edited(lambda m: m.update(dirty=True)),
    "tiny was measured with uncommitted": edited(lambda m: tiny(m).update(dirty=True)),
    "the key 'hostname'": edited(lambda m: m["setup"].update(hostname="node7")),
    "holds a path in its flags": edited(lambda m: m["setup"].update(flags="-O3 -I/opt/me/include")),
    "holds '/home/me/ncu'": edited(lambda m: tiny(m)["gaps"].update(code="no:\n/home/me/ncu")),
    "study.yaml holds '~/lab/k.cu'": noted("from ~/lab/k.cu"),
    "holds 'C:\\Users\\me'": noted("from C:\\Users\\me"),
    "holds 'me@node7'": noted("by me@node7"),
    "figures/ lacks tiny of synthetic/later: run `./reproduce paper`": measured_again,
    "figures/ still has tiny": shutil.rmtree,
    "README.md does not name": lambda run: (run.parents[3] / "README.md").write_text(""),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(sent, workspace, message):
    FAULTS[message](sent)
    fault = sent_runs.first_fault(workspace)
    assert message in fault and "\n" not in fault


def test_a_run_as_published_passes_and_so_do_addresses_and_quotients(sent, workspace):
    assert sent_runs.first_fault(workspace) is None
    noted("https://example.org/a/b kernels/ladder/reduce0.cu (a + b)/c/d 3 GB/s/SM a / b")(sent)
    assert sent_runs.first_fault(workspace) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(commit="", dirty=None), "it records no commit"),
        (lambda m: tiny(m).update(dirty=True), "tiny was measured with uncommitted"),
        (lambda m: tiny(m)["gaps"].update(code="in /home/me/ncu"), "holds '/home/me/ncu'"),
        (lambda m: tiny(m)["module_options"].update(a=["-I../alice"]), "`flags` of tiny have"),
        (lambda m: tiny(m)["module_options"].update(a=["-DA=/alice"]), "`flags` of tiny have"),
    ],
)
def test_publish_makes_the_same_checks(measured, workspace, change, message):
    [run] = measured.runs()
    edit(run, change)
    with pytest.raises(LabError, match=message):
        publishing.publish(run)
    assert not (workspace / "experiments/published").exists()


def test_no_part_of_an_outside_path_is_published(machine, tmp_path):
    (home := tmp_path / "Alice Smith").mkdir()
    (home / "alices.h").write_text("int a;")
    machine.add_kernel("#include <alices.h>")
    settings = {
        "CUDAFLAGS": f'-I"{home}" -I/home/alice -L"/home/Alice Smith/lib" -isystem ../alice',
        "CXXFLAGS": "-Wl,-rpath,/alice --sysroot=/home/alice -I~alice",
        "CPATH": "alice",
        "CUDA_MPS_PIPE_DIRECTORY": "/tmp/alice",
    }
    machine.run("measure", "mine", "--no-evidence", **settings)
    published = Path(machine.run("publish", "synthetic").stdout.strip())
    for file in [
        published / "manifest.json",
        *published.glob("*/*.csv"),
        *published.glob("*/*.yaml"),
    ]:
        assert not re.search("(?i)alice|smith", file.read_text()), file


def test_a_study_whose_flags_hold_a_path_is_refused(machine):
    machine.add_study(text=STUDY.replace("block: 256", "flags: -I/home/alice"))
    machine.run("measure", "tiny", "--no-evidence")
    error = machine.run("publish", "synthetic", status=2).stderr
    assert "the `flags` of tiny have a path outside the checkout: -I/home/alice" in error
