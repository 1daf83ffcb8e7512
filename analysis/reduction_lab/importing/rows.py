"""What every reader produces, and the one spelling of kernels, types, headings and units."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from reduction_lab.core import units
from reduction_lab.core.errors import LabError, progress
from reduction_lab.core.units import MICROSECONDS, THROUGHPUTS

Record = dict[str, str]  # a timing as written: text by role, with its "place" and "source"

SIZE_BYTES = {"bytes": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30}
PARAMETER = "parameter "  # starts the role of a column that is the kernel's own
MEASURES = ("time", "throughput")
_UNIT_SPELLINGS = {
    r"([mgt]i?b) ?(/|per|p|_)? ?s(ec)?": r"\1/s",
    r"(g ?|billions? (of )?)elem(ent)?s? ?(/|per| ) ?s(ec|econd)?": "gelem/s",
    r"(nanosecond|nsec|nsecond)s?": "ns",
    r"(microsecond|[uμ]sec(ond)?|μs)s?": "us",
    r"(millisecond|msec|msecond)s?": "ms",
    r"(second|sec)s?": "s",
}
_NAMES = {
    "device": "device|gpu|card|(device|gpu) (name|model)",
    "kernel": "kernel|version|kernel (name|number)",
    "n": "n|size|(array|input|problem) size|(n |num |number of |size )?elements|n elems",
    "block": "block|block ?size|threads|threads( per |/)block|workgroup",
    "grid": "grid|grid ?size|blocks",
    "dtype": "d?type|data ?type",
    "unit": "(time )?units?",
    "metric": "metric",
    "time": "value|((median|mean|average|avg|elapsed|kernel|gpu|run|execution) ?)?time"
    "|median|mean|average|avg|elapsed|duration|latency|耗时|用时|时间",
    "throughput": "throughput|(effective )?bandwidth|带宽",
}
_TYPE_WORDS = {"int": "i32", "integer": "i32", "unsigned": "u32", "long long": "i64"}
_TYPE_WORDS |= {"half": "f16", "float": "f32", "single": "f32", "double": "f64"}


class Row(NamedTuple):
    device: str
    kernel: str
    n: int | None
    block: int | None
    time_us: float
    dtype: str
    grid: int | None
    source: str
    parameters: tuple[tuple[str, str], ...] = ()
    published: tuple[float, str] | None = None  # the figure and its unit, as they were given


class Options(NamedTuple):
    """The user's answers for what a file leaves out; "" where none was given."""

    file_name: str
    kernel: str = ""
    device: str = ""
    dtype: str = ""
    n: str = ""  # digits, or the name of a benchmark's axis
    unit: str = ""
    renamed: Collection[str] = ()
    for_a_source: bool = False

    def note(self, message: str) -> None:
        progress(f"{self.file_name}: {message}")


def known_dtype(text: str) -> str:
    name = re.sub(r"(?:(?<=u)int|(?<=i)nt|(?<=f)loat|(?<=f)p)(\d+)(_t)?$", r"\1", text.lower())
    sized = re.fullmatch(r"[iu](8|16|32|64|128)|bf16|f(16|32|64)", name)
    return name if sized else _TYPE_WORDS.get(name, "")


def dtype_name(text: str) -> str:
    if text and not known_dtype(text):
        raise LabError(f"unknown type '{text}'. Write it like i32, u64, f16, bf16, f32 or f64.")
    return known_dtype(text)


class Heading(NamedTuple):
    role: str
    name: str
    unit: str
    """As written: what stands in the closing brackets, or else a known unit at the end."""


@lru_cache
def read_heading(text: str) -> Heading:
    name, unit = text, ""
    if bracketed := re.fullmatch(r"(.*?) ?[(\[（](?:in )?([^(\[]*)[)\]）]", text):
        name, unit = bracketed.groups()
    else:
        for gap in re.finditer(r"^|,? in |[ ,_]+|(?i:(?<=time)/)|(?<=[a-z]{2})(?=[A-Z])", text):
            if known_unit(text[gap.end() :]):
                name, unit = text[: gap.start()], text[gap.end() :]
                break
    role, known = _role(name), known_unit(unit)
    if known and (not name or role in MEASURES):
        return Heading("time" if known in MICROSECONDS else "throughput", name, unit)
    size = r"(?:(?:array|input|data|problem) )?(?:size )?(?:in )?(bytes|[kmg]i?b)"
    if in_bytes := re.fullmatch(size, _words(text)):
        return Heading("bytes", name, in_bytes[1].replace("i", ""))
    return Heading(role if role in MEASURES else "" if known else _role(text), name, unit)


def _words(text: str) -> str:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", text).casefold()
    return " ".join(re.findall(r"(?:[^\W_]|[/%])+", text))


def _role(name: str) -> str:
    return next((role for role, names in _NAMES.items() if re.fullmatch(names, _words(name))), "")


def known_unit(text: str) -> str:
    """In its one spelling, or "" unless all of the text is a unit."""
    text = text.strip().casefold().replace("_per_", "/")
    for pattern, spelling in _UNIT_SPELLINGS.items():
        if found := re.fullmatch(pattern, text):
            return found.expand(spelling)
    return text if text in units.AS_WRITTEN else ""


def unit_name(text: str) -> str:
    if found := re.search(units.BITS_PER_S, text.replace("_", " ")):
        raise LabError(f"'{found[0]}' may mean bits. For bytes, write it with a capital B.")
    if not (unit := known_unit(text)):
        raise LabError(f"unknown unit '{text}'. Write {units.NAMES}.")
    return unit


def required(value: str, option: str) -> str:
    if not value:
        raise LabError(f"the {option} is not stated. Give it with --{option}.")
    return value


def microseconds(value: float, unit: str, n: int | None, dtype: str) -> float:
    size = units.element_bytes(required(dtype, "dtype")) if unit in units.GB_PER_S else 0
    count = int(required(str(n or ""), "n")) if unit in THROUGHPUTS else 0
    return units.microseconds(value, unit, count, size)
