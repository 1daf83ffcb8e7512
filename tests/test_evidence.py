"""Reading what cuobjdump, ncu and compute-sanitizer print. The text here is made up."""

import concurrent.futures
import dataclasses
import time
import types

import pytest

from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.measure.evidence import code, counters, sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.study import validation

LISTING = """
 Function kernel:
  REG:24 STACK:0 SHARED:0
		Function : kernel
        /*0000*/                   LDG.E.128.CONSTANT R4, desc[UR4][R2.64] ;
                                   /* 0x000e2a0000000000 */
        /*0010*/                   MUFU.RCP R3, R3 ;
                                   /* 0x000fe40000000000 */
        /*0020*/               @P0 EXIT ;
        /*0030*/                   BAR.SYNC.DEFER_BLOCKING 0x0 ;
        /*0040*/              @!P1 BRA 0x10 ;
        /*0050*/                   STG.E desc[UR4][R2.64], R5 ;
        /*0060*/                   EXIT ;
        /*0070*/                   BRA 0x50 ;
        /*0080*/                   NOP ;
"""
REPORT = """==PROF== Connected
"ID","smsp__inst_executed.sum","smsp__warps_launched.sum"
"","inst","warp"
"0","1,234,567","8"
"1","5","1"
"2","900","n/a"
"""
METRICS = counters.choose_metrics("smsp__inst_executed  Counter\nsmsp__warps_launched  Counter\n")


def test_a_listing_gives_its_loop_and_what_is_in_it():
    facts = code.read_listing(LISTING)["kernel"]
    assert {name: count for name, count in facts.items() if count and name.islower()} == {
        "registers": 24, "instructions": 8, "loops": 1, "loop_instructions": 4,
        "widest_load_bytes": 16, "barriers": 1, "global_stores": 1, "loop_divisions": 1,
        "loop_exits": 1, "divisions": 1, "loads_in_flight": 1, "stall_cycles": 7,
        "loop_stall_cycles": 2,
    }  # fmt: skip


@pytest.mark.parametrize(
    "opcode", ["ATOMS.ADD", "ATOMG.E.ADD", "ATOM.E.CAS", "RED.E.ADD", "REDG.E.ADD"]
)
def test_every_kind_of_atomic_is_counted(opcode):
    facts = code.read_listing(LISTING.replace("BAR.SYNC.DEFER_BLOCKING", opcode))["kernel"]
    assert facts["atomics"] == code.count_of(opcode.partition(".")[0], facts) == 1


def test_a_module_that_several_studies_want_at_once_is_disassembled_once(tmp_path, monkeypatch):
    calls = []

    def disassemble(module, toolchain):
        calls.append(module)
        time.sleep(0.05)
        return LISTING

    monkeypatch.setattr(code, "disassemble", disassemble)
    (module := tmp_path / "shared.so").touch()
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        found = list(pool.map(code.facts_of_module, [module] * 4, [None] * 4))
    assert (calls, found) == ([module], [code.read_listing(LISTING)] * 4)


def test_counters_are_of_each_cases_first_launch():
    table = counters.first_launches(REPORT, {"twice": 2, "once": 1}, METRICS).set_index("case")
    assert table["warp_instructions"].to_dict() == {"twice": 1234567, "once": 900}
    assert table["warps"].isna().tolist() == [False, True]


def test_a_lost_launch_cannot_shift_counters_to_another_case():
    with pytest.raises(Unavailable, match="3 launches of 4"):
        counters.first_launches(REPORT, {"twice": 2, "again": 2}, METRICS)


def test_a_sanitizer_that_never_finished_is_not_clean():
    assert sanitizer.read_findings("========= COMPUTE-SANITIZER\n") == (None, "")
    assert sanitizer.read_findings("========= ERROR SUMMARY: 0 errors\n") == (0, "")


def test_an_excuse_covers_racecheck_alone():
    row = {"kernel": "k", "racecheck": 3, "racecheck_excuse": "why", "first_finding": "found"}
    assert sanitizer.faults([row]) == []
    assert sanitizer.faults([row | {"memcheck": 1}]) == ["k: found"]


def test_racechecks_count_is_not_its_print_limit():
    summary = "========= RACECHECK SUMMARY: 4 hazards displayed (8 errors, 1 warning)"
    assert sanitizer.read_findings(summary)[0] == 9


@pytest.mark.parametrize(
    ("takes_one_size", "sizes"), [(True, {2**22}), (False, {2**15, 2**15 + 1})]
)
def test_races_are_checked_at_sizes_that_the_kernel_takes(monkeypatch, takes_one_size, sizes):
    tried = set()
    plan = types.SimpleNamespace(entries=lambda cases: tried.update(case.n for case in cases))
    monkeypatch.setattr(sanitizer, "_run", lambda *_, **__: (0, "", ""))
    case = StudyPlan("ladder", validation.load(["ladder"])["ladder"], NOMINAL_DEVICE).cases[0]
    sanitizer.races(None, plan, dataclasses.replace(case, n=2**22), takes_one_size)
    assert tried == sizes
