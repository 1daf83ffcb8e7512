"""The workflow from study file to report, on a synthetic GPU."""

import getpass
import json
import socket
import sys

import pandas as pd
import pytest

from synthetic import ROOT, STUDY

QUICK = ("--no-evidence", "--processes", "2")


def claims_of(machine):
    table = pd.read_csv(sorted(machine.workspace.glob("results/reports/*/claims.csv"))[-1])
    return table.set_index("claim")


def add_kernel(machine, marker, name="mine"):
    machine.write(f"kernels/{name}.cu", f"// Mine.\nint {marker};\n")
    machine.add_study(name, STUDY.replace("reduce1", name))


def stored(machine):
    files = machine.workspace.glob("results/synthetic/*/*/*")
    return {path: path.read_bytes() for path in files}


def test_measure_ends_with_the_verdicts_and_the_reports_path(measured):
    lines = measured.first.stdout.splitlines()
    assert lines[1].split()[:2] == ["holds", "faster"]
    assert lines[-1].startswith("Report: ") and lines[-1].endswith("report.html")
    assert "process 5 of 5" in measured.first.stderr
    known = (3 + 2**27 / 400e3) / (3 + 2**27 / 600e3)
    assert claims_of(measured).loc["faster", "effect"] == pytest.approx(known, rel=0.01)
    assert claims_of(measured).loc["fewer", "effect"] == 1.5


def test_a_run_names_no_user_host_or_path(measured):
    text = json.dumps(measured.manifest())
    assert measured.manifest()["gpu"]["name"] == "NVIDIA Synthetic"
    assert measured.manifest()["studies"]["tiny"]["conditions"][0]["sm_clock_mhz"] is None
    for private in (f'"{getpass.getuser()}"', socket.gethostname(), str(ROOT), '"/'):
        assert private not in text


def test_no_rerun_or_clean_loses_or_repeats_a_measurement(measured):
    before = stored(measured)
    measured.run("measure", "tiny", "--", "--forceall")
    measured.command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile"]
    plain = measured.run("measure", "--config", "studies=tiny")
    measured.run("measure", "--delete-all-output", "--config", "studies=tiny")
    assert "Report: " in plain.stdout
    assert stored(measured) == before and measured.launches() == []


def test_editing_a_kernel_measures_only_what_uses_it_in_a_new_run(machine):
    add_kernel(machine, "first")
    machine.run("measure", "tiny", "mine", *QUICK)
    machine.write("kernels/mine.cu", "// Only the comment has changed.\nint   first;\n")
    machine.run("measure", "tiny", "mine", *QUICK)
    assert (len(machine.runs()), len(machine.launches())) == (1, 4)

    add_kernel(machine, "second")
    assert "kept from" in machine.run("measure", "tiny", "mine", *QUICK).stderr
    old, new = map(machine.manifest, machine.runs())
    assert len(machine.launches()) == 6
    assert old["studies"]["tiny"] == new["studies"]["tiny"]
    assert old["studies"]["mine"]["sources"] != new["studies"]["mine"]["sources"]
    page = machine.run("report", machine.runs()[0]).stdout.split("Report: ")[1].strip()
    assert (
        "Changed since this was measured: kernels/mine.cu" in (machine.workspace / page).read_text()
    )


def test_another_driver_starts_a_new_run(measured):
    measured.run("measure", "tiny", "--no-evidence", SYNTHETIC_DRIVER="13010")
    assert (len(measured.runs()), len(measured.launches())) == (2, 5)


def test_a_wrong_sum_gets_no_time_fails_the_run_and_cannot_be_published(machine):
    add_kernel(machine, "SYNTHETIC_WRONG")
    error = machine.run("measure", "mine", "--no-evidence", status=2).stderr
    assert "mine sum i32 n=33554432 block=256 cold: expected 7, got 6" in error
    samples = pd.read_csv(machine.runs()[0] / "mine/samples.csv.gz")
    assert set(samples["case"].str.split().str[0]) == {"reduce0"}
    assert claims_of(machine).loc["faster", "verdict"] == "not measured"
    assert "it is wrong: mine" in machine.run("publish", machine.runs()[0], status=2).stderr


def test_an_undefined_kernel_may_be_wrong_and_have_findings(machine):
    add_kernel(machine, "SYNTHETIC_WRONG, SYNTHETIC_RACE, SYNTHETIC_UNDEFINED")
    machine.run("measure", "mine", "--processes", "2")
    findings = (machine.runs()[0] / "mine/sanitizer.csv").read_text()
    assert "Race reported between Write access in k.cu:9" in findings


def test_a_sanitizer_finding_fails_the_run_and_names_only_its_kernel(machine):
    add_kernel(machine, "SYNTHETIC_RACE")
    error = machine.run("measure", "mine", "--processes", "2", status=2).stderr
    assert "mine: Error: Race reported" in error and "reduce0: Error" not in error


def test_a_fault_names_its_kernel_and_other_studies_finish(machine):
    add_kernel(machine, "SYNTHETIC_FAULT")
    done = machine.run("measure", "mine", "tiny", *QUICK, status=2)
    assert "mine sum i32 n=1048576 block=256 cold: cudaErrorIllegalAddress" in done.stderr
    assert list(machine.manifest()["studies"]) == ["tiny"]
    assert "incomplete" in machine.run("publish", machine.runs()[0], status=2).stderr


def test_a_kernel_that_does_not_compile_shows_the_compilers_error(machine):
    add_kernel(machine, "SYNTHETIC_BROKEN")
    assert "mine.cu(3): error: identifier" in machine.run("measure", "mine", status=2).stderr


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


def test_cards_run_side_by_side_one_job_each(machine):
    machine.run("measure", "tiny", "--gpus", "all", *QUICK, SYNTHETIC_GPUS="2", SYNTHETIC_DELAY="2")
    first, second = ([e for e in machine.launches() if e["device"] == d] for d in "01")
    assert len({machine.manifest(run)["gpu"]["uuid"] for run in machine.runs()}) == 2
    assert first[0]["start"] < second[-1]["end"] and second[0]["start"] < first[-1]["end"]
    assert first[0]["end"] <= first[1]["start"]


def test_a_second_invocation_waits_says_so_and_repeats_nothing(machine):
    first = machine.start("measure", "tiny", *QUICK, SYNTHETIC_DELAY="5")
    while "process 1" not in (line := first.stderr.readline()):
        assert line
    assert "Waiting: another" in machine.run("measure", "tiny", *QUICK).stderr
    first.communicate()
    assert (first.returncode, len(machine.launches())) == (0, 2)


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
