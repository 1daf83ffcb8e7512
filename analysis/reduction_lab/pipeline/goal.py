"""What a command is for. The session does the rest in the same way for every one."""

from pathlib import Path

from reduction_lab.pipeline.plan import Plan, PlannedStudy


class Goal:
    def __init__(self, plan: Plan | None = None) -> None:
        self.plan = plan or Plan()

    def outputs(self, every: bool = False) -> list[Path]:
        """The files that the rules have yet to make, or with `every` the finished ones too."""
        return self.plan.outputs(every)

    def begin(self) -> None:
        """Before any job. A dry run leaves out this step and the others."""

    def advance(self, study: PlannedStudy, left: set[str]) -> None:
        """After each of a study's jobs, with its steps that are still to come."""

    def stop(self) -> None:
        """After Ctrl-C."""

    def finish(self, succeeded: bool) -> None:
        """After the jobs. It raises whatever the user must still be told."""


class Building(Goal):
    def finish(self, succeeded: bool) -> None:
        if succeeded:
            print("Every kernel compiled.")
