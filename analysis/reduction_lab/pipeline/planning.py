"""From a request to a plan: finding the tools, and naming each program and working folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.device import NOMINAL_DEVICE, Device
from reduction_lab.core.errors import LabError, at, progress
from reduction_lab.core.files import digest
from reduction_lab.machine import cards
from reduction_lab.measure import setup
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.fingerprints import fingerprint
from reduction_lab.measure.planning import Module, StudyPlan
from reduction_lab.measure.programs import Programs
from reduction_lab.pipeline.plan import CardPlan, Plan, PlannedStudy
from reduction_lab.pipeline.request import Request
from reduction_lab.store.manifest import QUICK, Setup, provenance
from reduction_lab.study import kernel_files, outline, validation
from reduction_lab.study.cases import expand
from reduction_lab.study.schema import Study

MODEL = "REDUCTION_LAB_MODEL"  # set within a Slurm job, where any card of the model will do


def name_of(device: Device) -> str:
    return os.environ.get(MODEL) or device.uuid


def plan_build(request: Request) -> Plan:
    studies = validation.load(request.studies).items()
    modules = [m for study in studies for m in StudyPlan(*study, NOMINAL_DEVICE).modules()]
    if not request.studies:
        modules += map(Module, {*kernel_files.in_cuda()} - {m.kernel for m in modules})
    plan = Plan()
    plan.also_built = _programs(plan, _build_for(request), modules).needed_for(modules)
    return plan


def _build_for(request: Request) -> Build:
    if request.arch:
        return setup.build_for_architecture(request.arch)
    try:
        return setup.build_for(cards.choose_devices(request.gpus)[0])
    except cards.NoGpu:
        return setup.build_for(None)


def plan_measure(request: Request, devices: list[Device]) -> Plan:
    studies = validation.load(request.studies)
    if request.quick:
        studies = _for_a_quick_run(studies, devices[0])
    return plan_studies(dict.fromkeys(devices, studies), request, QUICK if request.quick else "")


def plan_studies(
    studies: Mapping[Device, Mapping[str, Study]], request: Request, scope: str
) -> Plan:
    plan = Plan()
    stages = ("counters", "code", *["sanitizer"] * (not scope)) * request.evidence
    for device, own in studies.items():
        names = sorted(own, key=outline.place_in_a_run)
        plans = [StudyPlan.within(scope, name, own[name], device) for name in names]
        build = setup.build_for(device)
        programs = _programs(plan, build, [m for study in plans for m in study.modules()])
        described = setup.describe(device, build, name_of(device), request.processes, scope)
        series = _series(locations.results_folder() / device.slug, described, request.fresh)
        exclusive = cards.takes_one_process(device)
        plan.cards.append(
            card := CardPlan(device, exclusive, programs, described, series, provenance())
        )
        for study in plans:
            with at(study.name):
                known = fingerprint(programs.dependencies, study)
            programs.needed_for(study.modules())
            card.studies[study.name] = PlannedStudy(card, study, known, stages)
    return plan


def _programs(plan: Plan, build: Build, modules: list[Module]) -> Programs:
    programs = plan.builds.setdefault(build.folder.name, Programs(build))
    programs.dependencies.prefetch({m for m in modules if build.can_compile(m) and not m.python})
    return programs


def _series(home: Path, described: Setup, fresh: bool) -> str:
    """The set-up's digest and a number. Each --fresh takes the next number."""
    key = digest(described.model_dump_json())[:8]
    numbers = [int(path.name.partition("-")[2]) for path in home.glob(f".work/{key}-*")]
    if not numbers:
        return f"{key}-1"
    return f"{key}-{max(numbers) + 1 if fresh else max(numbers)}"


def _for_a_quick_run(studies: dict[str, Study], device: Device) -> dict[str, Study]:
    plans = {name: StudyPlan.within(QUICK, name, study, device) for name, study in studies.items()}
    if not (kept := {name: studies[name] for name, plan in plans.items() if plan.cases}):
        raise LabError("--quick takes the claims that have a source, and these studies have none.")
    taken = sum(len(plan.cases) for plan in plans.values())
    every = sum(len(expand(study, device)) for study in studies.values())
    left = "".join(f"; {name}" for name in studies if name not in kept)
    progress(
        f"A quick run: {taken} of {every} cases, those that decide the sources' claims. "
        f"Left out: our own claims; the sanitizer; the model{left}."
    )
    return kept
