"""One call of Snakemake: its cards, its locks, and what it says at the end.

Jobs are threads of Snakemake's own process, so they share this object and start at no cost.
Nothing is looked up until a target needs it, so the paper needs neither card nor compiler.
"""

import atexit
import contextlib
import functools
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from reduction_lab.core import locations, locks
from reduction_lab.core.device import Device
from reduction_lab.core.errors import FAILED, LabError, describe, progress
from reduction_lab.machine.cards import choose_devices
from reduction_lab.measure import dependencies, setup
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Module, StudyPlan
from reduction_lab.pipeline.card_work import CardWork
from reduction_lab.pipeline.request import read_request
from reduction_lab.pipeline.study_jobs import StudyJobs
from reduction_lab.store import run_folders
from reduction_lab.store.manifest import BENCH, QUICK
from reduction_lab.study import validation
from reduction_lab.study.cases import expand
from reduction_lab.study.schema import Study

MODEL = "REDUCTION_LAB_MODEL"  # set within a Slurm job, where any card of the model will do


class JobFailed(Exception):
    """The reason is given at the end, after the jobs that do not depend on this one."""


@contextlib.contextmanager
def stopping() -> Iterator[None]:
    """While the graph is made, Snakemake would wrap our one message in a traceback."""
    try:
        yield
    except (LabError, OSError) as error:
        progress(f"error: {describe(error)}")
        os._exit(FAILED)


class Invocation:
    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self._workflow = workflow
        with stopping():
            self.request = read_request(config)
        self.builds: dict[str, Build] = {}
        self.modules: dict[str, Module] = {}
        self.errors: list[str] = []
        self.summaries: list[Path] = []
        self.held, self.building = contextlib.ExitStack(), contextlib.ExitStack()
        if "all" in map(str, workflow.output_settings.quiet or ()):
            logging.getLogger("snakemake.logging").addHandler(_OwnErrors(logging.ERROR))
        atexit.register(self._conclude)

    @property
    def plans_jobs(self) -> bool:
        """As --dag and --delete-all-output do not."""
        return self._workflow.executor_plugin is not None

    @property
    def for_real(self) -> bool:
        return self.plans_jobs and not self._workflow.dryrun

    def hold(self, lock: contextlib.AbstractContextManager[None], building: bool = False) -> None:
        """Taken before the graph is made, so that whoever has waited sees what is left to do."""
        if self.for_real:
            self._workflow.execution_settings.use_threads = True
            (self.building if building else self.held).enter_context(lock)

    def prepare(self, builds: list[Build], modules: list[Module]) -> None:
        self.modules |= {module.name: module for module in modules}
        for build in sorted(set(builds) - {*self.builds.values()}, key=lambda build: build.folder):
            self.builds[build.folder.name] = build
            self.hold(locks.hold(build.folder / "lock", "the build"), building=True)

    @functools.cached_property
    def devices(self) -> list[Device]:
        with stopping():
            return choose_devices(self.request.gpus)

    @functools.cached_property
    def cards(self) -> dict[str, CardWork]:
        """By series."""
        with stopping():
            studies, request = validation.load(self.request.studies), self.request
            if request.quick:
                studies = _for_a_quick_run(studies, self.devices[0])
            names = {device: os.environ.get(MODEL) or device.uuid for device in self.devices}
            for device in sorted(names, key=lambda device: device.uuid):
                self.hold(locks.hold_card(device))
                self.hold(locks.hold(locations.build_folder() / f"{names[device]}.lock", "the run"))
            plans = {
                device: [StudyPlan.within(request.scope, *s, device) for s in studies.items()]
                for device in names
            }
            builds = {device: setup.build_for(device) for device in names}
            modules = [module for plan in plans[self.devices[0]] for module in plan.modules()]
            self.prepare(list(builds.values()), modules)
            cards = {}
            for device, build in builds.items():
                with contextlib.suppress(LabError):  # all at once; a study reports its own mistake
                    dependencies.of_modules(build, filter(build.can_compile, set(modules)))
                described = setup.describe(
                    device, build, names[device], request.processes, request.scope
                )
                card = CardWork(build, described, plans[device], request.fresh)
                cards[card.series] = card
                if self.for_real:
                    self._resume(card)
            return cards

    def _resume(self, card: CardWork) -> None:
        if card.continues:
            card.repair()
        if card.continues and self.request.scope != BENCH:
            label = run_folders.label(card.run)
            progress(f"Continuing {label}. To measure everything again, add --fresh.")
        # Only trying tells whether a tool that could not run can do so now.
        for folder in map(card.folder, card.plans) if self.request.evidence else ():
            if gaps := [gap for gap in folder.rglob("*.gap") if gap.stat().st_size]:
                for file in [*folder.glob("*/evidence-*.json"), *gaps]:
                    file.unlink()

    @contextlib.contextmanager
    def job(self, log: Any = (), subject: str = "") -> Iterator[Path]:
        path = Path(log[0] if log else os.devnull)
        try:
            yield path
        except (LabError, OSError) as error:
            self.errors.append(f"{subject}: {describe(error)}" if subject else describe(error))
            if subject:
                progress(f"{subject} failed; the reason follows when the other studies have run.")
            with contextlib.suppress(OSError), path.open("a") as kept:
                print(self.errors[-1], file=kept)
            raise JobFailed(JobFailed.__doc__) from None

    @contextlib.contextmanager
    def study(self, wildcards: Any, log: Any = ()) -> Iterator[StudyJobs]:
        card = self.cards[wildcards.series]
        with self.job(log, wildcards.study) as path:
            yield StudyJobs(card, card.plans[wildcards.study], path)

    def report_what_finished(self) -> None:
        """After a failure, which keeps the report's rule from running."""
        for log in (summary.with_suffix(".log") for summary in self.summaries):
            if log.exists():  # a cluster's node has done it, and said so there
                progress("\n".join([f"The end of {log}:", *log.read_text().splitlines()[-80:]]))
        self.summaries = []
        for card in vars(self).get("cards", {}).values() if self.errors else ():
            if "manifest" in vars(card) and card.manifest.studies:
                with contextlib.suppress(JobFailed), self.job():
                    self.summaries.append(write_report(card) / "verdicts.txt")

    def _conclude(self) -> None:
        """Snakemake's own hooks stay silent when there was nothing to do."""
        for summary in self.summaries if self.for_real else ():
            if summary.exists():
                sys.stdout.buffer.write(summary.read_bytes())
                if (page := summary.with_name("report.html")).exists():
                    sys.stdout.buffer.write(b"Report: %b\n" % bytes(page))
        sys.stdout.flush()
        if self.errors:
            progress("error: " + "\n".join(dict.fromkeys(self.errors)))
            os._exit(FAILED)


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


def write_report(card: CardWork) -> Path:
    from reduction_lab.render import report  # matplotlib takes a second to load

    progress("Drawing the report")
    return report.write_report(report.subject_of([card.run])).parent


class _OwnErrors(logging.Handler):
    """`--quiet all` would also hide why Snakemake itself stopped."""

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage().strip()
        of_a_job = (JobFailed.__name__, "a job execution failed", "At least one job")
        if getattr(record, "event", "") != "job_error" and not any(w in text for w in of_a_job):
            progress(text.rpartition("\n")[2].strip() if "Traceback" in text else text)
