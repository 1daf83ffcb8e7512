"""The workflow from study file to report, on a synthetic GPU."""

import getpass
import itertools
import json
import socket

import pandas as pd
import pytest

from reduction_lab.measure.process import Finished
from reduction_lab.store import load_results
from synthetic import ROOT, STUDY

QUICK = ("--no-evidence", "--processes", "2")


def claims_of(machine):
    table = pd.read_csv(sorted(machine.workspace.glob("results/reports/*/claims.csv"))[-1])
    return table.set_index("claim")


def test_measure_ends_with_the_verdicts_and_the_reports_path(measured):
    lines = measured.first.stdout.splitlines()
    assert lines[:2] == ["tiny: Is reduce1 faster?", "  True: reduce1 is faster."]
    [place] = (at for at, line in enumerate(lines) if line.split()[:2] == ["holds", "faster"])
    assert lines[place + 1].strip() == "reduce1 is faster."
    assert lines[-1].startswith("Report: ") and lines[-1].endswith("report.html")
    assert "synthetic: tiny: timing" in measured.first.stderr
    known = (3 + 2**27 / 400e3) / (3 + 2**27 / 600e3)
    assert claims_of(measured).loc["faster", "effect"] == pytest.approx(known, rel=0.01)
    assert claims_of(measured).loc["fewer", "effect"] == 1.5


def test_a_run_names_no_user_host_or_path(measured):
    text = json.dumps(measured.manifest())
    assert measured.manifest()["gpu"]["name"] == "NVIDIA Synthetic"
    assert measured.manifest()["studies"]["tiny"]["conditions"][0]["sm_clock_mhz"] is None
    for private in (f'"{getpass.getuser()}"', socket.gethostname(), str(ROOT), '"/'):
        assert private not in text


def test_editing_a_kernel_measures_only_what_uses_it_in_a_new_run(machine):
    machine.add_kernel("int first;")
    machine.run("measure", "tiny", "mine", *QUICK)
    machine.write("kernels/mine.cu", "// Only the comment has changed.\nint   first;\n")
    machine.run("measure", "tiny", "mine", *QUICK)
    assert (len(machine.runs()), len(machine.launches())) == (1, 4)

    machine.add_kernel("int second;")
    assert "kept from" in machine.run("measure", "tiny", "mine", *QUICK).stderr
    old, new = map(machine.manifest, machine.runs())
    assert len(machine.launches()) == 6
    assert old["studies"]["tiny"] == new["studies"]["tiny"]
    assert old["studies"]["mine"]["sources"] != new["studies"]["mine"]["sources"]
    page = machine.run("report", machine.runs()[0]).stdout.split("Report: ")[1].strip()
    assert (
        "Changed since this was measured: kernels/mine.cu" in (machine.workspace / page).read_text()
    )


@pytest.mark.parametrize("changed", ["driver", "host_compiler"])
def test_another_set_up_starts_a_new_run(measured, changed):
    compiler = measured.write(
        "c++", '#!/bin/sh\n[ "$1" = --version ] && echo 99 || exec g++ -nostdinc "$@"'
    )
    compiler.chmod(0o755)
    other = {"SYNTHETIC_DRIVER": "13010"} if changed == "driver" else {"CXX": str(compiler)}
    measured.run("measure", "tiny", "--no-evidence", **other)
    old, new = (measured.manifest(run)["setup"] for run in measured.runs())
    assert [key for key in old if old[key] != new[key]] == [changed]
    assert len(measured.launches()) == 5


def test_a_wrong_sum_gets_no_time_fails_the_run_and_cannot_be_published(machine):
    machine.add_kernel("int SYNTHETIC_WRONG;")
    error = machine.run("measure", "mine", "--no-evidence", status=2).stderr
    assert "mine sum i32 n=33554432 block=256 cold: expected 7, got 6" in error
    samples = pd.read_csv(machine.runs()[0] / "mine/samples.csv.gz")
    assert set(samples["case"].str.split().str[0]) == {"reduce0"}
    assert claims_of(machine).loc["faster", "verdict"] == "not measured"
    assert "expected 7, got 6" in machine.run("measure", "mine", "--no-evidence", status=2).stderr
    assert "it is wrong: mine" in machine.run("publish", machine.runs()[0], status=2).stderr


def test_an_undefined_kernel_may_be_wrong_and_have_findings(machine):
    machine.add_kernel("int SYNTHETIC_WRONG, SYNTHETIC_RACE, SYNTHETIC_UNDEFINED;")
    machine.run("measure", "mine", "--processes", "2")
    findings = (machine.runs()[0] / "mine/sanitizer.csv").read_text()
    assert "Race reported between Write access in k.cu:9" in findings


def test_a_sanitizer_finding_fails_the_run_and_names_only_its_kernel(machine):
    machine.add_kernel("int SYNTHETIC_RACE;")
    error = machine.run("measure", "mine", "--processes", "2", status=2).stderr
    assert "mine: Error: Race reported" in error and "reduce0: Error" not in error


def test_a_fault_names_its_kernel_and_other_studies_finish(machine):
    machine.add_kernel("int SYNTHETIC_FAULT;")
    done = machine.run("measure", "mine", "tiny", "--processes", "2", status=2)
    assert "mine sum i32 n=1048576 block=256 cold: at n=1: cudaErrorIllegalAddress" in done.stderr
    assert list(machine.manifest()["studies"]) == ["tiny"]
    assert list(claims_of(machine)["verdict"]) == ["holds", "holds"] and "Report: " in done.stdout
    assert "incomplete" in machine.run("publish", machine.runs()[0], status=2).stderr


def test_a_fault_outside_the_size_sweep_names_no_size():
    finished = Finished(1, "mine: cudaErrorIllegalAddress", None, "", case="mine")
    assert finished.last_words() == "mine: cudaErrorIllegalAddress"
    assert finished.reason() == "cudaErrorIllegalAddress"


def test_a_kernel_that_does_not_compile_shows_the_compilers_error(machine):
    machine.add_kernel("int SYNTHETIC_BROKEN;")
    assert "mine.cu(3): error: identifier" in machine.run("measure", "mine", status=2).stderr
    assert machine.runs() == []


def test_refused_counters_leave_timings_and_are_taken_by_the_next_measure(machine):
    machine.run("measure", "tiny", "--processes", "2", SYNTHETIC_NCU="refused")
    assert list(claims_of(machine)["verdict"]) == ["holds", "not measured"]
    assert "NVreg_RestrictProfilingToAdminUsers" in claims_of(machine).loc["fewer", "reason"]
    machine.run("measure", "tiny", "--processes", "2")
    assert list(claims_of(machine)["verdict"]) == ["holds", "holds"]
    assert (len(machine.launches()), len(machine.launches("sanitize"))) == (2, 3)


def test_a_case_too_large_for_the_card_is_listed_with_its_reason(machine):
    machine.add_study(text=STUDY.replace("[2^20, 2^25]", "[2^25, memory_bytes / 4]"))
    machine.run("measure", "tiny", *QUICK)
    [page] = machine.workspace.glob("results/reports/*/report.html")
    assert "Skipped reduce0 sum i32 n=1073741824 block=256 cold: needs more" in page.read_text()


@pytest.mark.integration
def test_cards_run_side_by_side_one_job_each(machine):
    machine.run("measure", "tiny", "--gpus", "all", *QUICK, SYNTHETIC_GPUS="2", SYNTHETIC_DELAY="2")
    first, second = ([e for e in machine.launches() if e["device"] == d] for d in "01")
    assert len({machine.manifest(run)["gpu"]["uuid"] for run in machine.runs()}) == 2
    assert first[0]["start"] < second[-1]["end"] and second[0]["start"] < first[-1]["end"]
    assert first[0]["end"] <= first[1]["start"]


def test_a_second_invocation_waits_says_so_and_repeats_nothing(machine):
    first, gate = machine.start_held("time-2007", "measure", "tiny", *QUICK)
    second = machine.start("measure", "tiny", *QUICK)
    assert any("Waiting: another" in line for line in second.stderr)
    gate.unlink()
    assert first.communicate()[0] == second.communicate()[0] != ""
    assert (first.returncode, second.returncode, len(machine.launches())) == (0, 0, 2)


@pytest.mark.integration
def test_an_invocation_on_another_card_does_not_wait_for_the_timing(machine):
    machine.environment["SYNTHETIC_GPUS"] = "2"
    first, gate = machine.start_held("time-2013", "measure", "tiny", "--no-evidence")
    assert "Waiting" not in machine.run("measure", "tiny", "--gpus", "1", *QUICK).stderr
    gate.unlink()
    first.communicate()
    assert (first.returncode, len(machine.runs())) == (0, 2)


def test_a_claim_added_later_takes_only_the_counters_that_it_lacks(measured):
    fewer = "    at: {n: 2^25}\n    checks: [{effect: reduce0.warp_instructions"
    measured.add_study(text=STUDY.replace(fewer, fewer.replace("25", "20")))
    measured.run("measure", "tiny")
    [launch] = measured.launches("time", "profile", "sanitize")
    assert (launch["mode"], launch["first"].split()[3]) == ("profile", "n=1048576")
    assert len(pd.read_csv(measured.runs()[0] / "tiny/counters.csv")) == 4


@pytest.mark.integration
def test_a_jetson_in_exclusive_mode(machine):
    unusual = {"SYNTHETIC_INTEGRATED": "1", "SYNTHETIC_COMPUTE_MODE": "3", "SYNTHETIC_DELAY": "0.3"}
    peak = "  - {id: peak, says: s, checks: [{effect: reduce0.fraction_of_peak, at_most: 1}], at"
    machine.add_study(text=STUDY.replace("figures:", peak + ": {n: 2^25}}\nfigures:"))
    machine.run("measure", "tiny", "--processes", "2", **unusual)
    assert "does not report its memory's bandwidth" in claims_of(machine).loc["peak", "reason"]
    spans = [(launch["start"], launch["end"]) for launch in machine.launches("sanitize")]
    assert len(spans) == 3 and all(a[1] <= b[0] for a, b in itertools.pairwise(spans))


def test_a_counter_that_the_chip_lacks_costs_only_itself(measured):
    taken = pd.read_csv(measured.runs()[0] / "tiny/counters.csv").dropna(axis=1).columns
    assert "dram_bytes_read" in taken and "dram_bytes_written" not in taken


@pytest.mark.parametrize(
    ("arguments", "variables", "message"),
    [
        (["measure", "tiny"], {"SYNTHETIC_GPUS": "0"}, "No GPU"),
        (["measure", "tiny"], {"CUDACXX": "absent"}, "CUDACXX is 'absent'"),
        (["measure", "tiny"], {"SYNTHETIC_DRIVER": "12040"}, "older than the toolkit"),
        (["measure", "tniy"], {}, "Did you mean 'tiny'?"),
        (["measure", "tiny", "--gpus", "3"], {}, "does not name one visible GPU"),
        (["measure", "tiny", "--processes", "1"], {}, "processes"),
        (["mesure"], {}, "Did you mean 'measure'?"),
        (["report", "nowhere"], {}, "There is no run 'nowhere'"),
    ],
)
def test_what_cannot_start_gets_one_message(machine, arguments, variables, message):
    error = machine.run(*arguments, status=2, **variables).stderr
    assert message in error and len(error.splitlines()) == 1
    assert machine.runs() == []


@pytest.mark.integration
def test_a_peers_wrong_result_is_a_finding_and_does_not_fail_the_run(machine):
    machine.write("kernels/baselines/cub_broken.cu", "// Wrong.\nSYNTHETIC_WRONG\n")
    machine.add_study(text=STUDY.replace("reduce1", "cub_broken"))
    printed = machine.run("measure", "tiny").stdout
    assert "Finding: a peer library is wrong" in printed and "expected 7, got 6" in printed
    assert "not measured" in printed
    machine.run("publish", machine.runs()[-1])

    machine.add_kernel("SYNTHETIC_WRONG", "cub_like")  # not among the baselines, so it is ours
    assert "Wrong results" in machine.run("measure", "cub_like", status=2).stderr


def test_batches_of_calls_are_timed_and_do_not_set_the_clocks_tick(machine):
    cases = "cases: [{kernel: reduce2, n: 2^20, protocol: [back_to_back, GRAPH]}]"
    machine.add_study(text=f"title: T\nquestion: Q\n{cases}")
    machine.run("measure", "tiny")
    [result] = load_results.load_run(machine.runs()[-1])
    assert {case.protocol for case in result.times} == {"back_to_back", "graph"}
    assert result.tick_us == 0
