"""Roughly how long a command will take. The constants follow a profile of the job on an H100."""

import os
from collections.abc import Iterable
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.measure.planning import Module, StudyPlan, repetitions
from reduction_lab.pipeline.plan import PRECOMPILE, TIME, CardPlan, Plan
from reduction_lab.pipeline.request import FEW_PROCESSES
from reduction_lab.store.manifest import QUICK
from reduction_lab.study import kernel_files
from reduction_lab.study.cases import SMS, Case
from reduction_lab.study.quantities import AVERAGED_PROTOCOLS

UNKNOWN_GB_PER_S = 100
SM_GB_PER_S = 25  # what one SM reads
CALLS_TO_CHECK = 12
CALL_S = 2e-4  # with all that the harness does around it
PYTHON_S = 4  # to start a process that has PyTorch
AROUND_S = 20  # to plan, and to draw the report
WORTH_SAVING_S = 120


def _cores() -> int:
    return len(os.sched_getaffinity(0))


def is_slow(module: Module) -> bool:
    """CUB and our library take longest to compile."""
    text = kernel_files.text_of(kernel_files.by_name()[module.kernel])
    return "<reduction_lab/" in text or "AllTypes" in text or "common/cub_" in text


def _of_program(module: Module | None) -> float:
    """With no module, of the driver."""
    return (45 if module is None else 30 if is_slow(module) else 6) / _cores()


def _of_timing(plan: StudyPlan, processes: int) -> float:
    def call_s(case: Case) -> float:
        sms = case.axes[SMS] or plan.device.sm_count
        gb_per_s = min((plan.device.peak_gb_per_s or UNKNOWN_GB_PER_S) / 2, sms * SM_GB_PER_S)
        return CALL_S + case.bytes / min(gb_per_s, case.imposed.get("bandwidth", gb_per_s)) / 1e9

    one_process = sum(
        (CALLS_TO_CHECK + repetitions(case) * (6 if case.protocol in AVERAGED_PROTOCOLS else 2))
        * call_s(case)
        for case in plan.cases
    )
    one_process += PYTHON_S * any(module.python for module in plan.modules())
    return 2 + processes * one_process


def _of_step(plan: StudyPlan, step: str, processes: int) -> float:
    if step == TIME:
        return _of_timing(plan, processes)
    if step == "counters":
        return 0.25 * len(plan.counted_cases)
    return {"sanitizer": 25 / _cores(), PRECOMPILE: 300 / _cores()}.get(step, 0.1)


def by_job(plan: Plan) -> dict[Path, float]:
    """The seconds that each job adds to the command, by its output."""
    modules = {own.module(m): m for own in plan.builds.values() for m in own.modules.values()}
    return {path: _of_program(modules.get(path)) for path in plan.unbuilt} | {
        study.output(step): _of_step(study.plan, step, study.card.setup.processes)
        for study in plan.studies()
        for step in study.steps
    }


def _of_choice(card: CardPlan, plans: Iterable[StudyPlan], processes: int) -> float:
    plans = [plan for plan in plans if plan.cases]
    modules = {m for plan in plans for m in plan.modules() if not m.python}
    buildable = filter(card.programs.build.can_compile, modules)
    unbuilt = [m for m in buildable if not card.programs.module(m).exists()]
    building = sum(map(_of_program, [*unbuilt, *[None] * (not card.programs.driver.exists())]))
    steps = (_of_step(plan, step, processes) for plan in plans for step in (TIME, "counters"))
    return AROUND_S + building + sum(steps)


def _about(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    minutes = minutes if minutes < 20 else round(minutes / 5) * 5
    return f"about {minutes} minute{'s' * (minutes > 1)}"


def in_words(plan: Plan) -> str:
    """How long `measure` will take, and any choice that would be much quicker."""
    if not (jobs := by_job(plan)):
        return ""
    seconds, card = AROUND_S + sum(jobs.values()), plan.cards[0]
    bandwidth = card.device.peak_gb_per_s
    gpu = f"{bandwidth:,.0f} GB/s" if bandwidth else "a GPU of unknown bandwidth"
    lines = [f"With {gpu} and {_cores()} CPU cores, this should take {_about(seconds)}."]
    if card.setup.scope or seconds < WORTH_SAVING_S:
        return lines[0]
    studies, processes = card.studies.values(), card.setup.processes
    main = [study for study in studies if study.is_main]
    quick = (StudyPlan.within(QUICK, s.name, s.plan.study, card.device) for s in studies)
    choices = {
        f"`{locations.COMMAND} measure --quick` tests only the published claims": _of_choice(
            card, quick, FEW_PROCESSES
        )
    }
    if 0 < len(main) < len(studies):
        names = " ".join(study.name for study in main)
        said = f"`{locations.COMMAND} measure {names}` answers the main questions"
        choices[said] = _of_choice(card, (study.plan for study in main), processes)
    lines += (
        f"  {said}, in {_about(own)}." for said, own in choices.items() if own < seconds * 0.7
    )
    return "\n".join(lines)
