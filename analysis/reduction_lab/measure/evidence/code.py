"""Facts about compiled kernels, from cuobjdump. They need no GPU."""

import collections
import concurrent.futures
import json
import math
import os
import re
import subprocess
import threading
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from reduction_lab.core import working_files
from reduction_lab.core.files import digest
from reduction_lab.core.privacy import without_paths
from reduction_lab.machine.toolchain import Toolchain
from reduction_lab.measure.compiling import run_giving_way
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence.stage import Unavailable, require_tool
from reduction_lab.measure.planning import Entry, StudyPlan
from reduction_lab.study.cases import Case
from reduction_lab.study.quantities import CODE

INSTRUCTION = re.compile(r"^\s+/\*([0-9a-f]{4,})\*/\s+\{?\s*(?:@!?\w+\s+)?([\w.]+)([^;\n]*)", re.M)
# From Volta on an instruction has a second word, with the cycles to wait before issuing the next.
SECOND_WORD = re.compile(r"^\s+/\*([0-9a-f]{3,}0)\*/.*\n\s+/\* 0x(\w{16})", re.M)
COUNTED = {
    "spill_instructions": r"(LDL|STL)\b",
    "barriers": r"BAR\b",
    "shuffles": r"SHFL\b",
    "hardware_reduces": r"C?REDUX\b",
    "fences": r"MEMBAR\b",
    "bulk_copies": r"UBLKCP\b",
    "atomics": r"(ATOM[GS]?|RED(G|AS)?)\b",
    "global_stores": r"STG?\b",
    # There is no integer divider: a division or modulo by a variable starts from a reciprocal.
    "divisions": r"MUFU\.RCP",
}
COUNTED_IN_LOOPS = {
    "loop_divisions": COUNTED["divisions"],
    "loop_multiplies": r"(U?IMAD|XMAD)(\.U32)?$",
    "loop_exits": r"EXIT\b",
}
# Many studies are examined at once, and they share modules. Each module is read only once.
_READERS = concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0)))
_READING: dict[Path, threading.Lock] = {}


def collect(driver: Driver, plan: StudyPlan, ran: dict[Case, Entry]) -> pd.DataFrame:
    """Facts for the kernel of each case's first launch."""
    toolchain = driver.build.toolchain
    entries = {case: row["entry"] for case, row in ran.items() if not plan.module(case).python}
    modules = {case: driver.programs.module(plan.module(case)) for case in ran}
    wanted = {modules[case] for case, entry in entries.items() if entry}
    if entries and not wanted and toolchain.version.startswith(("12.0.", "12.1.", "12.2.")):
        raise Unavailable("naming a launched kernel needs CUDA 12.3 or later.")
    found = _READERS.map(lambda module: facts_of_module(module, toolchain), wanted)
    facts = dict(zip(wanted, found, strict=True))
    named = {plan.study.column_of(name): opcode for name, opcode in plan.study.opcodes.items()}
    rows = []
    for case, entry in entries.items():
        own = facts[modules[case]].get(entry, {}) if entry else {}
        counts = {column: count_of(opcode, own) for column, opcode in named.items() if own}
        rows.append({"case": case.name, **own, **counts})
    return pd.DataFrame(rows, columns=["case", *CODE, *named])


def count_of(opcode: str, facts: dict[str, int]) -> int:
    """`LDG` also counts `LDG.E.128`, but not `LDGSTS`."""
    return sum(count for name, count in facts.items() if f"{name}.".startswith(f"{opcode}."))


def facts_of_module(module: Path, toolchain: Toolchain) -> dict[str, dict[str, int]]:
    """By mangled name. Kept beside the module, which several studies may share."""
    kept = module.with_suffix(f".{digest(module.read_bytes() + Path(__file__).read_bytes())}.json")
    with _READING.setdefault(kept, threading.Lock()):
        if not working_files.is_whole(kept):
            working_files.write(kept, json.dumps(read_listing(disassemble(module, toolchain))))
    return dict(json.loads(kept.read_text()))


def disassemble(module: Path, toolchain: Toolchain | None = None) -> str:
    cuobjdump = require_tool("cuobjdump", toolchain, "nvidia-cuda-cuobjdump from PyPI")
    nvdisasm = require_tool("nvdisasm", toolchain, "nvidia-cuda-nvdisasm from PyPI")
    command: list[str | Path] = [cuobjdump, "--dump-resource-usage", "--dump-sass", module]
    environment = os.environ | {"NVDISASM_PATH": str(nvdisasm.parent)}
    done = run_giving_way(*command, env=environment, stderr=subprocess.PIPE)
    if done.returncode:
        raise Unavailable(f"cuobjdump failed: {without_paths(done.stderr.strip())}")
    return done.stdout


def read_listing(listing: str) -> dict[str, dict[str, int]]:
    registers = dict(re.findall(r"Function (\S+):\s+REG:(\d+)", listing))
    parts = re.split(r"Function : (\S+)", listing)
    return {
        name: {"registers": int(registers[name]), **_facts(body)}
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
        if name in registers
    }


def _facts(body: str) -> dict[str, int]:
    code = [(int(at, 16), op, rest) for at, op, rest in INSTRUCTION.findall(body) if op != "NOP"]
    # Past the last exit lie out-of-line slow paths, whose jumps back are not loops.
    last_exit = max((at for at, op, _ in code if op.startswith("EXIT")), default=0)
    jumps = [
        (int(target[1], 16), at)
        for at, op, rest in code
        if op.startswith("BRA") and (target := re.search(r"0x([0-9a-f]+)\s*$", rest))
    ]
    loops = [(start, end) for start, end in jumps if start < end < last_exit]
    opcodes = [op for _, op, _ in code]
    looped = {at: op for at, op, _ in code if any(start <= at <= end for start, end in loops)}
    stalls = {int(at, 16): int(word, 16) >> 41 & 15 for at, word in SECOND_WORD.findall(body)}

    def count(patterns: dict[str, str], among: Collection[str]) -> dict[str, int]:
        return {
            fact: sum(bool(re.match(pattern, op)) for op in among)
            for fact, pattern in patterns.items()
        }

    return {
        "instructions": len(opcodes),
        "loops": len(loops),
        "loop_instructions": len(looped),
        "widest_load_bytes": max((_load_bytes(op) for op in opcodes), default=0),
        "loads_in_flight": _loads_in_flight(code, loops),
        "stall_cycles": sum(stalls.get(at, 0) for at, _, _ in code),
        "loop_stall_cycles": sum(stalls.get(at, 0) for at in looped),
        **collections.Counter(opcodes),  # in capitals, so none has the name of a fact
        **count(COUNTED, opcodes),
        **count(COUNTED_IN_LOOPS, looped.values()),
    }


def _loads_in_flight(code: list[tuple[int, str, str]], loops: list[tuple[int, int]]) -> int:
    """The loads of the first loop that loads, or else all, up to the first barrier."""
    barrier = min((at for at, op, _ in code if op.startswith("BAR")), default=math.inf)
    loads = [at for at, op, _ in code if _load_bytes(op) and at < barrier]
    looped = (sum(start <= at <= end for at in loads) for start, end in loops)
    return next(filter(None, looped), len(loads))


def _load_bytes(opcode: str) -> int:
    if not opcode.startswith("LDG."):
        return 0
    bits = re.search(r"\.[US]?(8|16|64|128|256)\b", opcode)
    return int(bits[1]) // 8 if bits else 4
