"""What each command does. Heavy packages are imported by the commands that need them."""

import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable

from reduction_lab import locations, runs, sources, validation, workflow
from reduction_lab.device import choose_devices
from reduction_lab.errors import LabError, progress
from reduction_lab.manifest import read_manifest
from reduction_lab.toolchain import find_toolchain


def run(arguments: Namespace) -> int:
    if arguments.command != "test":
        workflow.export_environment()
    return COMMANDS[arguments.command](arguments) or 0


def _main_job(arguments: Namespace) -> None:
    if workflow.can_measure():
        _start_measuring(workflow.Request(), [])
    else:
        _paper(arguments)


def _measure(arguments: Namespace) -> None:
    config = {key: getattr(arguments, key) for key in ("studies", "gpus", "processes", "fresh")}
    config |= {"models": arguments.slurm, "evidence": not arguments.no_evidence}
    _start_measuring(workflow.read_request(config), arguments.passed_on)


def _start_measuring(request: workflow.Request, extra: list[str]) -> None:
    validation.load(request.studies)
    for device in [] if request.models else choose_devices(request.gpus):
        find_toolchain(device.driver_cuda, device.architecture)
    if request.models and not shutil.which("sbatch"):
        raise LabError("--slurm needs sbatch on PATH. Run this on the cluster's login node.")
    workflow.snakemake("measured", request, "slurm" if request.models else "default", extra)


def _paper(_: Namespace) -> None:
    validation.load()
    if not runs.published_runs():
        raise LabError("There is no published run. Measure one, then `publish` it.")
    workflow.snakemake("paper", workflow.Request())
    print(locations.workspace() / "paper/paper.pdf")


def _report(arguments: Namespace) -> None:
    from reduction_lab.report import write_report

    print(write_report(runs.find(arguments.run)))


def _publish(arguments: Namespace) -> None:
    from reduction_lab.publishing import publish

    print(publish(runs.find(arguments.run)))
    progress("Published. `paper` puts it in the figures.")


def _compare(arguments: Namespace) -> int:
    from reduction_lab import comparing, tables

    if not 0 <= arguments.threshold < 1000:
        raise LabError("--threshold is a percentage, from 0 to under 1000.")
    old, new = runs.find(arguments.old), runs.find(arguments.new)
    found = comparing.compare(old, new, arguments.threshold / 100)
    changes = found.cases["change"]
    for line in found.setup or ["the set-ups are the same"]:
        print(f"# {line}")
    print(tables.to_csv(found.cases if arguments.all else found.cases[changes != "none"]), end="")
    counts = ", ".join(f"{(changes == word).sum()} {word}" for word in ("slower", "faster", "lost"))
    progress(f"Of {len(changes)} cases: {counts}.")
    return int(found.regressed)


def _import(arguments: Namespace) -> None:
    from reduction_lab import importing, tables

    options = {key: getattr(arguments, key) for key in ("kernel", "device", "dtype")}
    print(tables.to_csv(importing.import_files(arguments.files, **options)), end="")


def _new(arguments: Namespace) -> None:
    from reduction_lab.scaffolding import create

    print(*create(arguments.name, arguments.origin), sep="\n")
    progress(f"Edit the kernel, then run `measure {arguments.name}`.")


def _tune(arguments: Namespace) -> None:
    from reduction_lab import tuning

    searches = arguments.searches
    if not searches:
        wanted = workflow.read_request({"gpus": arguments.gpus}).gpus
        searches = [tuning.search(device) for device in choose_devices(wanted)]
        print(*searches, sep="\n")
    print(tuning.write_table(searches))
    progress("The next build uses this table. `measure frontier` shows what it gives.")


def _list(_: Namespace) -> None:
    print("Studies")
    for name, study in validation.load().items():
        print(f"  {name:26} {study.question}")
    print("\nKernels")
    for name, path in sources.kernel_files().items():
        print(f"  {name:26} {sources.idea(path)}")
    for heading, folders in (("Published runs", runs.published_runs()), ("Runs", runs.own_runs())):
        if folders:
            print(f"\n{heading}")
        for folder in folders:
            try:
                manifest = read_manifest(folder)
                state = f"{len(manifest.studies)} of {len(manifest.planned)} studies"
            except LabError:
                state = "cannot be read"
            print(f"  {runs.label(folder):44} {state}")


def _doctor(_: Namespace) -> int:
    from reduction_lab import doctor

    findings = doctor.diagnose()
    print(doctor.render(findings))
    return int(not doctor.can_measure(findings))


def _prepare(arguments: Namespace) -> None:
    from reduction_lab.offline import prepare

    print(prepare(arguments.cuda))


def _test(arguments: Namespace) -> int:
    if locations.INSTALLED:
        raise LabError("The tests are in the repository, not the package. Run `./reproduce test`.")
    command = [sys.executable, "-m", "pytest", *arguments.passed_on]
    return subprocess.run(command, cwd=locations.PROJECT).returncode


COMMANDS: dict[str | None, Callable[[Namespace], int | None]] = {
    None: _main_job,
    "measure": _measure,
    "paper": _paper,
    "report": _report,
    "publish": _publish,
    "compare": _compare,
    "import": _import,
    "new": _new,
    "tune": _tune,
    "list": _list,
    "doctor": _doctor,
    "prepare": _prepare,
    "test": _test,
}
