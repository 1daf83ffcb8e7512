"""The jobs that run for one card, each handing a receipt to the next.

A job that fails says so in its receipt and ends normally, so the other studies still run.
"""

from pathlib import Path

from pydantic import BaseModel

from reduction_lab import evidence, gpu_lock, measuring, preparing, resuming, sources, validation
from reduction_lab.build import Build
from reduction_lab.device import Device, choose_devices
from reduction_lab.driver import Driver
from reduction_lab.errors import LabError, describe, progress
from reduction_lab.files import write_atomically
from reduction_lab.manifest import read_manifest
from reduction_lab.planning import StudyPlan
from reduction_lab.toolchain import Toolchain
from reduction_lab.workflow import Request


class Prepared(BaseModel):
    run: Path
    build: Build
    toolchain: Toolchain
    ordinal: str


class Receipt(BaseModel):
    prepared: Prepared | None = None
    errors: list[str] = []
    printed: str = ""


def run(job: str, given: str, output: str, subject: str = "") -> None:
    """`given` is the request for `build`, and the last job's receipt for the others."""
    receipt = Receipt() if job == "build" else Receipt.model_validate_json(Path(given).read_text())
    try:
        if job == "build":
            receipt.prepared = _prepare(
                Request.model_validate_json(Path(given).read_text()), subject
            )
        elif receipt.prepared and job == "report":
            receipt.printed = _report(receipt.prepared.run)
        elif receipt.prepared:
            _on_the_card(job, subject, receipt.prepared)
    except (LabError, OSError) as error:
        in_study = job in ("time", "examine")
        receipt.errors.append(f"{subject}: {describe(error)}" if in_study else describe(error))
        if in_study:
            progress(f"{subject} failed; the reason follows when the other studies have run.")
    write_atomically(Path(output), receipt.model_dump_json())


def _prepare(request: Request, card: str) -> Prepared:
    ordinal = "0" if request.models else card  # Slurm shows a job only its own card
    [device] = choose_devices([ordinal])
    plans = [StudyPlan(n, study, device) for n, study in validation.load(request.studies).items()]
    # Read before compiling: an edit from here on must not pass for what was built.
    hashes = {file: code for plan in plans for file, code in plan.sources.items()}
    identity = card if request.models else device.uuid
    toolchain, built, setup = preparing.build_for(device, plans, identity, request.processes)
    if changed := sources.changed_since(hashes):
        raise LabError(f"{changed[0]} changed during the build. Run the command again.")
    run = resuming.open_run(device, setup, plans, request.fresh)
    return Prepared(run=run, build=built, toolchain=toolchain, ordinal=ordinal)


def _on_the_card(job: str, name: str, prepared: Prepared) -> None:
    [device] = choose_devices([prepared.ordinal])
    plan = StudyPlan(name, validation.load([name])[name], device)
    _require_same_setup(prepared.run, device, plan)
    driver = Driver(prepared.build, plan)
    with gpu_lock.hold(device):
        if job == "time":
            measuring.measure_study(prepared.run, driver)
        else:
            evidence.collect(prepared.run, driver, prepared.toolchain)


def _require_same_setup(run: Path, device: Device, plan: StudyPlan) -> None:
    manifest = read_manifest(run)
    began = (manifest.gpu.name, manifest.setup.driver)
    if began != (device.name, preparing.driver_of(device)):
        raise LabError("this node's card or driver is not the one that the run began on.")
    if manifest.planned[plan.name] != plan.fingerprint:
        raise LabError("its cases or kernels changed during the run. Run the command again.")


def _report(run: Path) -> str:
    from reduction_lab.report import write_report  # the only job here that draws

    if not read_manifest(run).studies:
        return ""
    progress("Drawing the report")
    return write_report(run)
