"""Checking that everything a study names exists: kernels, parameters, cases and quantities."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from reduction_lab import expressions, pairing, sources, studies
from reduction_lab.cases import OPTIONS, TWIN, Case, expand, groups, listed
from reduction_lab.device import Device
from reduction_lab.errors import LabError, nearest
from reduction_lab.quantities import BUILT_IN, SETTING
from reduction_lab.schema import NAME_PATTERN, Effect, Group, Selector, Study

AGGREGATES = ("geomean", "least", "most", "crossing")

# Sizes may depend on the card. Any plausible one shows whether a file makes sense.
NOMINAL_DEVICE = Device(
    ordinal=0, uuid="", name="", architecture=90, sm_count=101, l2_bytes=41 << 20,
    memory_bytes=17 << 30, threads_per_sm=2048, blocks_per_sm=32, peak_gb_per_s=1000,
    driver_cuda=(13, 0),
)  # fmt: skip


def load(names: Iterable[str] = ()) -> dict[str, Study]:
    """The named studies, or all, each checked in full."""
    return {name: validate(path) for name, path in studies.choose(list(names)).items()}


def load_valid() -> dict[str, Study]:
    """Every study without a mistake: one that is being written must not stop another's report."""
    valid = {}
    for name, path in studies.study_files().items():
        with contextlib.suppress(LabError):
            valid[name] = validate(path)
    return valid


def validate(path: Path) -> Study:
    study = studies.read(path)
    with _within(studies.shown(path)):
        if not re.match(NAME_PATTERN, path.stem):
            raise LabError("a study's name has lower-case letters, digits and underscores")
        for number, group in enumerate(groups(study), start=1):
            with _within(f"cases[{number}]"):
                _check_group(group)
        own_axes = {name for group in groups(study) for name in group.params | group.defines}
        axes = {*SETTING, *OPTIONS, *own_axes}
        _check_selectors([study.twin or {}], axes)
        cases = expand(study, NOMINAL_DEVICE)
        quantities = {*BUILT_IN, *axes, *study.models}
        for name, formula in study.models.items():
            with _within(f"model '{name}'"):
                _require("quantity", expressions.free_names(formula), quantities)
                pairing.underlying(name, study)
        for place, effect in pairing.effects_of(study).items():
            with _within(place):
                _check_effect(effect, cases, axes, quantities)
        _check_displays(study, cases, axes, quantities)
    return study


@contextlib.contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except LabError as error:
        raise LabError(f"{place}: {error}") from None


def _require(kind: str, names: Iterable[str], valid: Collection[str]) -> None:
    for name in names:
        if name not in valid:
            raise LabError(f"unknown {kind} '{name}'. {nearest(name, valid)}")


def _check_group(group: Group) -> None:
    kernels = listed(group.kernel or [])
    _require("kernel", kernels, sources.kernel_files())
    if taken := (group.params | group.defines).keys() & {*BUILT_IN, *OPTIONS, TWIN}:
        raise LabError(f"'{min(taken)}' is a built-in name; rename the parameter")
    for kernel in kernels:
        if not re.match(NAME_PATTERN, kernel):
            raise LabError(f"rename '{kernel}': use lower-case letters, digits and underscores")
        if group.params or group.defines:
            parameters, identifiers = sources.knobs(kernel)
            _require(f"parameter of {kernel}", group.params, parameters)
            _require(f"macro of {kernel}", group.defines, identifiers)


def _check_selectors(selectors: Iterable[Selector], axes: Collection[str]) -> None:
    for selector in selectors:
        _require("axis", selector, axes)
        if kernels := selector.get("kernel"):
            _require("kernel", map(str, listed(kernels)), sources.kernel_files())


def _check_effect(effect: Effect, cases: list[Case], axes: set[str], quantities: set[str]) -> None:
    _check_selectors([effect.at, *effect.cases.values()], axes)
    _require("axis", effect.across, axes)
    names = {*effect.cases, *(case.kernel for case in cases)}
    _require("case", expressions.free_names(effect.effect), names)
    used = expressions.attributes(effect.effect)
    if not used:
        raise LabError("an effect uses a quantity of a case, such as reduce0.time")
    _require("quantity", (quantity for _, quantity in used), quantities)
    called = re.findall(r"(\w+)\s*\(", effect.effect)
    _require("function", called, [*AGGREGATES, "abs"])
    if effect.across and not set(called) & set(AGGREGATES):
        raise LabError(f"with 'across', the effect needs one of {', '.join(AGGREGATES)}")
    pairing.bind(effect, cases, NOMINAL_DEVICE)


def _check_displays(study: Study, cases: list[Case], axes: set[str], quantities: set[str]) -> None:
    claims = [claim.id for claim in study.claims]
    for names in (claims, [f.name for f in study.figures], [t.name for t in study.tables]):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise LabError(f"the name '{repeated[0]}' is used twice")

    def shown(where: Selector | list[Selector], formulas: Iterable[str]) -> list[Case]:
        _check_selectors(listed(where), axes)
        for formula in formulas:
            _require("quantity", expressions.free_names(formula), quantities)
        if matches := pairing.shown_cases(where, cases, NOMINAL_DEVICE):
            return matches
        raise LabError("'where' matches no case")

    for figure in study.figures:
        with _within(f"figure '{figure.name}'"):
            _require("claim", figure.answered_by, claims)
            _require("axis", [figure.x] if figure.x else [], axes)
            _check_selectors([figure.relative_to or {}], axes)
            for case in shown(figure.where, [figure.y]):
                if figure.relative_to:
                    pairing.baseline_of(case, figure.relative_to, cases, NOMINAL_DEVICE)
    for table in study.tables:
        with _within(f"table '{table.name}'"):
            shown(table.where, table.columns.values())
