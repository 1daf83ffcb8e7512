"""Taking one stage of a study's evidence: its machine code, its counters or the sanitizer's."""

import contextlib
from typing import NamedTuple

import pandas as pd

from reduction_lab.core import tables, working_files
from reduction_lab.core.errors import progress
from reduction_lab.measure.driver import Driver
from reduction_lab.measure.evidence import code, counters, sanitizer
from reduction_lab.measure.evidence.stage import Unavailable
from reduction_lab.measure.planning import Entry
from reduction_lab.pipeline.plan import PlannedStudy
from reduction_lab.store import run_folders
from reduction_lab.store.load_results import TEXT
from reduction_lab.study.cases import Case

COLLECT = {"code": code.collect, "counters": counters.collect, "sanitizer": sanitizer.collect}


class Wanted(NamedTuple):
    earlier: list[pd.DataFrame]
    """The fullest table that the study already has, if it has one."""
    missing: dict[Case, Entry]
    """With the outcome of each one's timing, if the stage needs that."""


def examine(study: PlannedStudy, stage: str, driver: Driver) -> None:
    """Takes the cases that no earlier table has, or notes why the tool cannot run."""
    wanted = _wanted(study, stage)
    if wanted.missing and stage != "code" and _examined_with_others(study, stage, driver):
        return
    try:
        needed = wanted.missing or not wanted.earlier
        found = [COLLECT[stage](driver, study.plan, wanted.missing)] if needed else []
    except Unavailable as reason:
        study.gaps[stage] = str(reason)
        progress(f"No {stage} for {study.name}: {reason}")
        study.output(stage).touch()  # with no digest, so the next command tries again
    else:
        _write(study, stage, [*wanted.earlier, *found])


def _examined_with_others(study: PlannedStudy, stage: str, driver: Driver) -> bool:
    """A tool takes seconds to start, so it is also given the other studies that are waiting for it.

    After any trouble, each study is examined by itself, so that none is blamed for another's.
    """
    plan, together = study.plan, {study: _wanted(study, stage)}
    for other in study.card.studies.values():
        is_waiting = stage in other.steps and not working_files.is_whole(other.output(stage))
        if (
            other is not study
            and is_waiting
            and other.is_ready_for(stage)
            and (both := plan.joined_with(other.plan))
        ):
            plan, together[other] = both, _wanted(other, stage)
    if len(together) == 1 or stage in study.card.troubled:
        return False
    cases = {case: row for wanted in together.values() for case, row in wanted.missing.items()}
    with contextlib.suppress(Unavailable):
        table = COLLECT[stage](driver, plan, cases)
        rows = {case.name: row for case, row in cases.items()}
        found_in = (rows[row["case"]] | row for row in table.to_dict("records"))
        if stage != "sanitizer" or not sanitizer.faults(found_in):
            for own, wanted in together.items():
                found = table[table["case"].isin([case.name for case in wanted.missing])]
                others = plan.named_counters().keys() - own.plan.named_counters()
                _write(own, stage, [*wanted.earlier, found.drop(columns=others, errors="ignore")])
            return True
    study.card.troubled.add(stage)
    return False


def _wanted(study: PlannedStudy, stage: str) -> Wanted:
    plan = study.plan
    paths = filter(working_files.is_whole, sorted(study.folder.rglob(f"{stage}.csv")))
    found = (tables.read_csv(path, TEXT) for path in paths)
    usable = [table for table in found if set(plan.own_columns(stage)) <= set(table)]
    earlier = [max(usable, key=len)] if usable else []
    done = {name for table in earlier for name in table["case"]}
    cases = plan.counted_cases if stage == "counters" else plan.cases
    if not study.needs_its_times(stage):
        built = (c for c in cases if study.card.programs.build.can_compile(plan.module(c)))
        return Wanted(earlier, {c: {"kernel": c.kernel} for c in built if c.name not in done})
    outcomes = tables.read_csv(study.folder / run_folders.CASES, TEXT).to_dict("records")
    rows = {row["case"]: {str(key): value for key, value in row.items()} for row in outcomes}
    if plan.untried:
        cases = [case for case in plan.counted_cases if rows[case.name]["status"] == "ok"]
    ran = (case for case in cases if rows[case.name]["status"] != "skipped")
    return Wanted(earlier, {case: rows[case.name] for case in ran if case.name not in done})


def _write(study: PlannedStudy, stage: str, parts: list[pd.DataFrame]) -> None:
    working_files.write(study.output(stage), tables.to_csv(pd.concat(parts)))
