"""Reading the schedule in machine code, from Volta on. An instruction's second word holds it."""

import re
from pathlib import Path
from typing import NamedTuple

from reduction_lab.core.errors import LabError
from reduction_lab.measure.evidence import code
from reduction_lab.measure.evidence.stage import Unavailable

# The least that the compiler itself leaves between a CS2R and a plain reader. 5 gave wrong sums.
CLEARING_CYCLES = 7
INSTRUCTION = re.compile(r"\*/\s+(@!?\w+\s+)?([\w.]+)([^;\n]*);.*\n\s+/\* 0x(\w{16})")
# The predicate, the opcode, the operands and the control bits.
Instruction = tuple[str, str, str, int]


class Kernel(NamedTuple):
    architecture: str
    name: str
    code: list[Instruction]


def kernels_in(binary: Path) -> list[Kernel]:
    if not binary.is_file():
        raise LabError(f"{binary}: there is no such file")
    try:
        sections = re.split(r"code for (sm_\w+)", code.disassemble(binary.absolute()))
    except Unavailable as why:
        raise LabError(f"{binary}: {why}") from None
    kernels = []
    for architecture, listing in zip(sections[1::2], sections[2::2], strict=True):
        parts = re.split(r"Function : (\S+)", listing)
        for name, body in zip(parts[1::2], parts[2::2], strict=True):
            found = INSTRUCTION.findall(body)
            own = [(when, op, rest, int(word, 16) >> 41) for when, op, rest, word in found]
            kernels.append(Kernel(architecture, name, own))
    if not any(kernel.code for kernel in kernels):
        raise LabError(f"{binary} has no machine code for sm_70 or later. PTX cannot be scanned.")
    return kernels


def reads_a_zero_too_soon(body: list[Instruction]) -> bool:
    """Whether a pair that CS2R clears is read as early as a predicated overwrite would allow."""
    for at, (_, op, operands, control) in enumerate(body):
        if op != "CS2R" or not (cleared := re.match(r" R(\d+), SRZ", operands)):
            continue
        pair = {f"R{int(cleared[1]) + half}" for half in (0, 1)}
        cycles, overwritten = control & 15, False
        for predicate, _, operands, control in body[at + 1 : at + CLEARING_CYCLES]:
            if cycles >= CLEARING_CYCLES:
                break
            target, _, sources = operands.strip().partition(",")
            if overwritten and pair & set(re.findall(r"\bR\d+", sources)):
                return True
            overwritten |= bool(predicate) and target in pair
            pair -= set() if predicate else {target}
            cycles += control & 15
    return False
