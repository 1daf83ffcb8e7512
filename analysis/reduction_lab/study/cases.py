"""A study's cases on one card: expanding groups, naming cases and selecting them."""

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from reduction_lab.core import expressions
from reduction_lab.core.device import Device
from reduction_lab.core.errors import LabError
from reduction_lab.core.wording import axis_value
from reduction_lab.study import imposed, tasks
from reduction_lab.study.quantities import DEVICE, DTYPE_BYTES, SETTING, TIMED_PROTOCOLS
from reduction_lab.study.schema import MAX_SMS, NUMBER, Group, Selector, Study

T = TypeVar("T")
MAX_CASES = 5000
PLAIN = ("kernel", "op", "dtype", "n", "block", "grid", "protocol")
SIZES = ("n", "bytes", "block", "grid", "sms")
OPTIONS = {"input": "random", "offset": 0, "eviction": "read", "cccl": "toolkit", "flags": ""}
SMS = "sms"
TWIN = "twin"
NEEDED = "every group of cases needs 'kernel', and one of 'n' and 'bytes'"


@dataclasses.dataclass(frozen=True)
class Case:
    kernel: str
    op: str
    dtype: str
    n: int
    block: int | None
    grid: int | None
    protocol: str
    parameters: tuple[tuple[str, int | str], ...] = ()
    """Every other axis in which it differs from the plain case."""
    is_twin: bool = False

    @property
    def variant(self) -> str:
        """For readers only."""
        return ";".join([*(f"{k}={v}" for k, v in self.parameters), *[TWIN] * self.is_twin])

    @functools.cached_property
    def name(self) -> str:
        parts = [self.kernel, self.op, self.dtype, f"n={self.n}"]
        parts += [
            f"{k}={v}" for k, v in (("block", self.block), ("grid", self.grid)) if v is not None
        ]
        return " ".join([*parts, self.protocol, self.variant]).strip()

    @functools.cached_property
    def options(self) -> dict[str, Any]:
        return dict(self.parameters)

    @functools.cached_property
    def axes(self) -> dict[str, Any]:
        own = {axis: getattr(self, axis) for axis in SETTING}
        return own | {SMS: None, "task": self.task} | OPTIONS | self.options

    @functools.cached_property
    def comparable(self) -> dict[str, Any]:
        return {axis: comparable(value) for axis, value in self.axes.items()}

    @functools.cached_property
    def imposed(self) -> dict[str, float]:
        return imposed.parse(self.options.get(imposed.AXIS))

    @property
    def task(self) -> str:
        """In a run of format 1, an option named `task` is the kernel's own parameter."""
        return str(self.options["task"]) if self.options.get("task") in tasks.TASKS else self.op

    @property
    def shape(self) -> str | None:
        return tasks.TASKS[self.task].shape

    @property
    def bytes(self) -> int:
        return self.n * DTYPE_BYTES[self.dtype] * tasks.TASKS[self.task].arrays_read

    @property
    def bytes_read(self) -> int:
        """Elements past the last whole row are left out."""
        if self.shape != "length":
            return self.bytes
        row = int(self.options["length"]) * DTYPE_BYTES[self.dtype]
        return row and self.bytes // row * row

    @property
    def timed(self) -> bool:
        return self.protocol in TIMED_PROTOCOLS

    def twin(self) -> "Case":
        return dataclasses.replace(self, is_twin=True)


def listed(value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]


def groups(study: Study) -> Iterator[Group]:
    for group in study.cases:
        own = group.model_dump(exclude_unset=True)
        inherited = study.defaults.model_dump(exclude_unset=True)
        if own.keys() & {"n", "bytes"}:
            inherited = {k: v for k, v in inherited.items() if k not in ("n", "bytes")}
        yield Group(**inherited | own)


def expand(study: Study, device: Device) -> list[Case]:
    """Every case once, in the file's order, and then the A/A twin."""
    count = sum(math.prod(map(len, _axes(group).values())) for group in groups(study))
    if count > MAX_CASES:
        raise LabError(f"it expands to {count} cases, and the limit is {MAX_CASES}")
    cases = list(dict.fromkeys(c for group in groups(study) for c in expand_group(group, device)))
    timed = [case for case in cases if case.timed]
    if study.twin is not None:
        cases.append(select_one(timed, study.twin, device).twin())
    elif timed:
        cases.append(timed[0].twin())
    return cases


def _axes(group: Group) -> dict[str, list[Any]]:
    fields = group.model_dump(exclude={"params", "defines", "counters"})
    own = dict(sorted((group.params | group.defines).items()))
    last = {imposed.AXIS: fields.pop(imposed.AXIS)}
    return {axis: listed(values) for axis, values in (fields | own | last).items()}


def expand_group(group: Group, device: Device) -> Iterator[Case]:
    if group.kernel is None:
        raise LabError(NEEDED)
    axes = _axes(group)
    for values in itertools.product(*axes.values()):
        point = {axis: resolve(axis, v, device) for axis, v in zip(axes, values, strict=True)}
        size = point.pop("bytes")
        row = tasks.TASKS[point["task"] or point["op"]]
        if row.derive:
            if (size, point["n"]) != (None, None) or not set(row.params) <= point.keys():
                given = ", ".join(row.params)
                raise LabError(f"the task '{row.kind}' takes the params {given}, and no size")
            if "f" not in point["dtype"]:
                raise LabError(f"the task '{row.kind}' is for floats")
            point |= row.derive(*(point[name] for name in row.params))
            point["n"] = resolve("n", point["n"], device)
        elif (size is None) == (point["n"] is None):
            raise LabError(NEEDED)
        elif size is not None:
            point["n"] = size // DTYPE_BYTES[point["dtype"]] // row.arrays_read
        task, length, lengths = (point[axis] for axis in tasks.AXES)
        point |= tasks.settled(task, point["op"], point["n"], length, lengths)
        plain = {axis: point.pop(axis) for axis in PLAIN}
        if plain["grid"] == "fill":
            plain["grid"], point = None, {"grid": "fill", **point}
        differing = ((k, v) for k, v in point.items() if v not in (None, OPTIONS.get(k)))
        yield Case(**plain, parameters=tuple(differing))


def resolve(axis: str, value: Any, device: Device) -> Any:
    """A size as a number on this card. Anything else as a case has it."""
    if axis == imposed.AXIS:
        return imposed.as_text(imposed.parse(None if value is None else str(value)))
    is_size = axis in SIZES or (axis == "length" and isinstance(value, str) and value[:1].isdigit())
    if not is_size or value is None or (axis, value) == ("grid", "fill"):
        return value
    size = _size(value, device) if isinstance(value, str) else value
    most = {"block": 2**31 - 1, "grid": 2**31 - 1, SMS: MAX_SMS}.get(axis, 2**48)
    if not isinstance(size, int | float) or not 0 <= size <= most:
        raise LabError(f"{axis} must be a number from 0 to {most}, not '{value}'")
    return max(int(size), 1) if axis == SMS else int(size)


@functools.cache
def _size(text: str, device: Device) -> Any:
    if re.fullmatch(r"\s*[1-9]\d{0,2}(\.\d{3})+\s*", text):
        raise LabError(
            f"'{text}' is ambiguous, since the point may separate thousands or decimals. "
            f"For thousands, write {text.replace('.', '')}"
        )
    return expressions.evaluate(text, {name: getattr(device, name) for name in DEVICE})


def select(cases: Iterable[Case], selector: Selector, device: Device) -> list[Case]:
    """Cases whose axes have one of the values given. `null` asks for an axis left unset.

    A staged case is chosen only by a selector that says what is imposed.
    """
    plain = [case for case in cases if not case.is_twin]
    return _having(plain, {imposed.AXIS: None} | selector, device)


def _having(chosen: list[Case], selector: Selector, device: Device) -> list[Case]:
    for axis, values in selector.items():
        wanted = {comparable(resolve(axis, value, device)) for value in listed(values)}
        chosen = [case for case in chosen if case.comparable.get(axis) in wanted]
    return chosen


class Index:
    """For many selections among the same cases, each in about constant time."""

    def __init__(self, cases: Iterable[Case], device: Device) -> None:
        self.cases, self.device = [case for case in cases if not case.is_twin], device
        self._groups: dict[tuple[str, ...], dict[tuple[Any, ...], list[Case]]] = {}

    def _candidates(self, selector: Selector) -> list[Case]:
        """Those that match on every axis for which the selector has one value."""
        axes = tuple(axis for axis, value in selector.items() if not isinstance(value, list))
        if axes not in self._groups:
            groups = self._groups[axes] = {}
            for case in self.cases:
                groups.setdefault(tuple(map(case.comparable.get, axes)), []).append(case)
        key = tuple(comparable(resolve(axis, selector[axis], self.device)) for axis in axes)
        return self._groups[axes].get(key, [])

    def _matches(self, selector: Selector) -> list[Case]:
        lists: Selector = {axis: own for axis, own in selector.items() if isinstance(own, list)}
        candidates = self._candidates({imposed.AXIS: None} | selector)
        return _having(candidates, lists, self.device)

    def has(self, selector: Selector) -> bool:
        return bool(self._matches(selector))

    def one(self, selector: Selector) -> Case:
        return _only(self._matches(selector), selector)


def comparable(value: Any) -> Any:
    return float(value) if isinstance(value, str) and NUMBER.fullmatch(value) else value


def plainest(cases: list[Case], named: Iterable[str]) -> list[Case]:
    """Of several matches, those that are plainest in the axes that were not named."""
    spoken = set(named)

    def oddness(case: Case) -> tuple[int, bool, bool]:
        return (
            len(case.options.keys() - spoken),
            "protocol" not in spoken and case.protocol != "cold",
            "grid" not in spoken and case.grid is not None,
        )

    least = min(map(oddness, cases), default=None)
    return [case for case in cases if oddness(case) == least]


def select_one(cases: Iterable[Case], selector: Selector, device: Device) -> Case:
    return _only(select(cases, selector, device), selector)


def _only(cases: list[Case], selector: Selector) -> Case:
    matches = plainest(cases, selector)
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise LabError(f"no case has {describe(selector)}")
    open_axes = ", ".join(differing_axes(matches))
    raise LabError(f"{len(matches)} cases have {describe(selector)}; they differ in {open_axes}")


def differing_axes(cases: list[Case]) -> list[str]:
    names = dict.fromkeys(axis for case in cases for axis in case.axes)
    return [
        axis
        for axis in names
        if axis not in ("variant", "bytes") and len({case.axes.get(axis) for case in cases}) > 1
    ]


def describe(selector: Mapping[str, Any]) -> str:
    return ", ".join(f"{axis}={value}" for axis, value in selector.items())


def case_labels(cases: list[Case], leaving_out: tuple[str, ...] = ()) -> dict[Case, str]:
    """The kernel, and whatever else tells these cases apart."""
    skipped = {"kernel", *leaving_out, *(["n"] if "bytes" in leaving_out else [])}
    axes = [axis for axis in differing_axes(cases) if axis not in skipped]

    def label(case: Case) -> str:
        words = [case.kernel]
        for axis in axes:
            value = case.axes.get(axis)
            if axis in ("task", "op") and case.task != case.op:
                words += [str(value)] * (axis == "task" or not tasks.TASKS[case.task].op)
            elif axis in ("op", "dtype", "protocol"):
                words.append(str(value))
            elif axis in case.options or (axis in ("n", "block", "grid") and value is not None):
                words.append(f"{axis}={axis_value(axis, value)}")
        return " ".join(words)

    return {case: label(case) for case in cases}
