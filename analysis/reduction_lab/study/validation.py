"""Checking that everything a study names exists: kernels, parameters, cases and quantities."""

import functools
import itertools
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from reduction_lab.core import expressions, locations, units
from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.core.errors import LabError, at, nearest, progress
from reduction_lab.study import (
    imposed,
    kernel_files,
    literature,
    pairing,
    study_files,
    tasks,
    walks,
)
from reduction_lab.study.cases import OPTIONS, SMS, TWIN, Case, Index, expand, groups, listed
from reduction_lab.study.entries.binding import MULTIPLE
from reduction_lab.study.quantities import BUILT_IN, SETTING, WORDS
from reduction_lab.study.schema import NAME_PATTERN, Comparison, Effect, Group, Selector, Study

AGGREGATES = ("geomean", "least", "most", "crossing")
AXES = (*SETTING, *OPTIONS, SMS, imposed.AXIS, *tasks.AXES)
READ_BY = {
    "parameter": ((int,), "a whole number"),
    "real_parameter": ((int, float), "a number"),
    "word_parameter": ((int, str), "a word"),
}
# These are kept while one set of studies is checked.
_kernels = functools.cache(kernel_files.by_name)
_knobs = functools.cache(kernel_files.knobs)
_warn_once = functools.cache(progress)
_staged_kernels: dict[str, list[str]] = {}  # by the content of each study whose cases have passed


def load(names: Iterable[str] = ()) -> dict[str, Study]:
    """The named studies, or all, each checked in full."""
    _look_again()
    return {name: _validate(path) for name, path in study_files.choose(list(names)).items()}


def load_valid() -> dict[str, Study]:
    """Every study without a mistake: one that is being written must not stop another's report."""
    _look_again()
    valid = {}
    for name, path in study_files.by_name().items():
        try:
            valid[name] = _validate(path)
        except LabError as mistake:
            _warn_once(f"warning: {mistake}\nThat file is ignored, and each run uses its own copy.")
    return valid


def _look_again() -> None:
    _kernels.cache_clear()
    _knobs.cache_clear()


def _validate(path: Path) -> Study:
    study = study_files.read(path)
    with at(locations.shown(path)):
        for number, group in enumerate(groups(study), start=1):
            with at(f"cases[{number}]"):
                _check_group(group)
        own_axes = {name for group in groups(study) for name in group.params | group.defines}
        axes = {*AXES, *own_axes}
        quantities = {*BUILT_IN, *axes, *study.models}
        for name in [*study.counters, *study.opcodes]:
            if name in quantities:
                raise LabError(f"the name '{name}' is taken. Give that counter or opcode another")
            quantities.add(name)
        if (content := study.model_dump_json(exclude_unset=True)) not in _staged_kernels:
            cases = _checked_cases(study, axes, quantities)
            _staged_kernels[content] = sorted({case.kernel for case in cases if case.imposed})
        for kernel in _staged_kernels[content]:
            if not kernel_files.takes_stages(_kernels()[kernel]):
                raise LabError(
                    f"{kernel} cannot take stages. Its plan must launch the kernel as "
                    "staged<kernel>, as docs/stages.md shows"
                )
        for number, comparison in enumerate(study.literature, start=1):
            with at(f"literature[{number}]"):
                _check_comparison(comparison, axes, quantities)
        for figure in (figure for figure in study.figures if figure.x):
            with at(f"figure '{figure.name}'"):
                _check_published_axis(str(figure.x), listed(figure.literature or []))
    return study


def _checked_cases(study: Study, axes: set[str], quantities: set[str]) -> list[Case]:
    """The slow checks, of what a study says about its own cases."""
    _check_selectors([study.twin or {}], axes)
    cases = expand(study, NOMINAL_DEVICE)
    for claim in (claim for claim in study.claims if claim.stages):
        with at(f"claim '{claim.id}'"):
            _check_selectors([claim.at, *claim.cases.values()], axes)
            for case in walks.starting_cases(claim, cases, NOMINAL_DEVICE):
                walks.after(claim.stages, case)
    cases = walks.with_staged(study, cases, NOMINAL_DEVICE)
    for name, formula in study.models.items():
        with at(f"model '{name}'"):
            _require("quantity", expressions.free_names(formula), quantities)
            pairing.underlying(name, study)
            expressions.check_size(formula)
    for place, effect in pairing.effects_of(study).items():
        with at(place):
            _check_effect(effect, study, cases, axes, quantities)
    _check_displays(study, cases, axes, quantities)
    return cases


def _require(kind: str, names: Iterable[str], valid: Collection[str]) -> None:
    for name in names:
        if name not in valid:
            raise LabError(f"unknown {kind} '{name}'. {nearest(name, valid)}")


def _check_group(group: Group) -> None:
    kernels = listed(group.kernel or [])
    files = _kernels()
    _require("kernel", kernels, files)
    if taken := (group.params | group.defines).keys() & {*BUILT_IN, *AXES, TWIN}:
        raise LabError(f"'{min(taken)}' is a built-in name; rename the parameter")
    own_tasks = group.task if isinstance(group.task, list) else [group.task or "sum"]
    for name, task in itertools.product(kernels, own_tasks):
        kernel = kernel_files.for_task(name, task, files)
        if not re.match(NAME_PATTERN, kernel):
            raise LabError(f"rename '{kernel}': use {study_files.NAME_RULE}")
        if group.params or group.defines:
            parameters, identifiers = _knobs(files[kernel])
            parameters |= dict.fromkeys(tasks.TASKS[task].params, "word_parameter")
            if task != "rows":  # their sizes are multiples of their length
                parameters[MULTIPLE] = "parameter"
            _require(f"parameter of {kernel}", group.params, parameters)
            _require(f"macro of {kernel}", group.defines, identifiers)
            for parameter, values in group.params.items():
                with at(f"{kernel} reads '{parameter}' with {parameters[parameter]}()"):
                    _check_values(listed(values), *READ_BY[parameters[parameter]])


def _check_values(values: Iterable[object], types: tuple[type, ...], wanted: str) -> None:
    for value in values:
        if value is not None and not isinstance(value, types):
            raise LabError(f"it takes {wanted}, not '{value}'")


def _check_selectors(selectors: Iterable[Selector], axes: Collection[str]) -> None:
    for selector in selectors:
        _require("axis", selector, axes)
        _require("kernel", map(str, listed(selector.get("kernel") or [])), _kernels())


def _require_numbers(formula: str, study: Study, cases: list[Case]) -> None:
    for name in sorted(expressions.operands(formula)):
        if name in study.models:
            _require_numbers(study.models[name], study, cases)
            continue
        values = (case.axes.get(name) for case in cases if name != "grid")  # `fill` has a number
        if name in WORDS or any(isinstance(value, str) for value in values):
            remedy = ". Use 'completed' or 'deadlocked'" if name == "outcome" else ""
            raise LabError(f"'{name}' is a word, and a number is needed here{remedy}")


def _check_effect(
    effect: Effect, study: Study, cases: list[Case], axes: set[str], quantities: set[str]
) -> None:
    _check_selectors([effect.at, *effect.cases.values()], axes)
    _require("axis", effect.across, axes)
    names = {*effect.cases, *(case.kernel for case in cases)}
    _require("case", expressions.free_names(effect.effect), names)
    used = expressions.attributes(effect.effect)
    if not used:
        raise LabError("an effect uses a quantity of a case, such as reduce0.time")
    _require("quantity", (quantity for _, quantity in used), quantities)
    called = re.findall(r"(\w+)\s*\(", effect.effect)
    _require("function", called, [*AGGREGATES, "abs", "min"])
    if effect.across and not set(called) & set(AGGREGATES):
        raise LabError(f"with 'across', the effect needs one of {', '.join(AGGREGATES)}")
    expressions.check_size(effect.effect)
    bound = pairing.bind(effect, cases, NOMINAL_DEVICE)
    _require_numbers(effect.effect, study, [case for own in bound.values() for case in own])


def _check_comparison(comparison: Comparison, axes: set[str], quantities: set[str]) -> None:
    rows = literature.rows_of_source(comparison.source)
    _require("kernel of that source", comparison.kernels, {row["kernel"] for row in rows})
    _require("metric of that source", comparison.metrics, {row["metric"] for row in rows})
    for row in rows:
        known = row["metric"] in comparison.metrics or literature.is_speed(row)
        if not known and row["kernel"] in (comparison.kernels or [row["kernel"]]):
            raise LabError(
                f"the source gives '{row['metric']}' in '{row['unit']}' for {row['kernel']}. "
                f"Write a time or a throughput in {units.NAMES}, or add it to 'metrics'"
            )
    _check_selectors([comparison.at, comparison.relative_to or {}], axes)
    for formula in comparison.metrics.values():
        _require("quantity", expressions.free_names(formula), {*quantities, "baseline"})


def _check_published_axis(axis: str, sources: list[str]) -> None:
    for rows in map(literature.rows_of_source, sources):
        stated = {*literature.SETTING, *(name for row in rows for name in row["parameters"])}
        if axis.lower() not in stated:
            choices = ", ".join(sorted(stated))
            raise LabError(f"published figures have no '{axis}', so x is one of {choices}")


def _check_displays(study: Study, cases: list[Case], axes: set[str], quantities: set[str]) -> None:
    claims = [claim.id for claim in study.claims]
    for names in (claims, [f.name for f in study.figures], [t.name for t in study.tables]):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise LabError(f"the name '{repeated[0]}' is used twice")

    def shown(where: Selector | list[Selector], formulas: Iterable[str]) -> list[Case]:
        _check_selectors(listed(where), axes)
        for formula in formulas:
            _require("quantity", expressions.free_names(formula), quantities)
            expressions.check_size(formula)
        if matches := pairing.shown_cases(where, cases, NOMINAL_DEVICE):
            return matches
        raise LabError("'where' matches no case")

    index = Index(cases, NOMINAL_DEVICE)
    for figure in study.figures:
        with at(f"figure '{figure.name}'"):
            _require("claim", figure.answered_by, claims)
            _require("axis", [figure.x] if figure.x else [], axes)
            compared = [comparison.source for comparison in study.literature]
            _require("source", listed(figure.literature or []), compared)
            _check_selectors([figure.relative_to or {}, *figure.labels.values()], axes)
            drawn = shown(figure.where, [figure.y])
            _require_numbers(figure.y, study, drawn)
            for case in drawn if figure.relative_to else ():
                pairing.baseline_of(case, figure.relative_to or {}, index)
    for table in study.tables:
        with at(f"table '{table.name}'"):
            own = shown(table.where, table.columns.values())
            for formula in table.columns.values():
                if formula not in quantities:  # a cell may be a word, but not a sum of words
                    _require_numbers(formula, study, own)
