"""On a cluster, one job for each model of GPU runs `measure` on its node."""

from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError, how_to_resume, progress
from reduction_lab.core.files import digest
from reduction_lab.pipeline.goal import Goal
from reduction_lab.pipeline.request import Request
from reduction_lab.study import validation

LAST_LINES = 80


def options(request: Request) -> list[str]:
    flags = {"--quick": request.quick, "--fresh": request.fresh}
    flags["--no-evidence"] = not request.evidence
    given = (flag for flag, is_set in flags.items() if is_set)
    return [*request.studies, f"--processes={request.processes}", *given]


def verdicts_of(model: str, request: Request) -> Path:
    """What the node printed. Its log lies beside it."""
    return locations.build_folder() / "slurm" / f"{model}-{digest(str(options(request)))}.txt"


class OnACluster(Goal):
    def __init__(self, request: Request) -> None:
        super().__init__()
        validation.load(request.studies)
        self.verdicts = {model: verdicts_of(model, request) for model in request.models}

    def outputs(self, every: bool = False) -> list[Path]:
        return [*self.verdicts.values()]

    def begin(self) -> None:
        """Only the node can tell whether its driver or compiler has changed, so it runs again."""
        for verdicts in self.verdicts.values():
            verdicts.unlink(missing_ok=True)
            verdicts.with_suffix(".log").unlink(missing_ok=True)

    def finish(self, succeeded: bool) -> None:
        failed = []
        for model, verdicts in self.verdicts.items():
            if verdicts.exists():
                print(verdicts.read_text(), end="", flush=True)
                continue
            failed.append(model)
            if (log := verdicts.with_suffix(".log")).exists():
                last = log.read_text().splitlines()[-LAST_LINES:]
                progress("\n".join([f"The end of {log}:", *last]))
        if failed:
            raise LabError(f"No run on {', '.join(failed)}; see above. {how_to_resume()}")
