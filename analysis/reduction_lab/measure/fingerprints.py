"""A study's fingerprint, which is equal only if measuring again would do the same."""

import dataclasses
import json
import uuid
from collections.abc import Callable
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.files import digest
from reduction_lab.measure import python_host
from reduction_lab.measure.dependencies import HARNESS, Dependencies
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.study import kernel_files
from reduction_lab.study.cases import Case
from reduction_lab.study.tasks import TASKS

# The driver is one program, but these parts of it run for some cases only.
ONLY_FOR: dict[str, Callable[[Case], bool]] = {
    "accuracy": lambda case: case.protocol == "accuracy",
    "sample_bytes": lambda case: case.axes["input"] == "samples",
    **dict.fromkeys(
        ["benchmarks", "stopwatch", "l2_flush", "blocking_kernel", "size_sweep"],
        lambda case: case.timed,
    ),
    **dict.fromkeys(["trace", "partials"], lambda case: case.protocol == "traced"),
}


@dataclasses.dataclass(frozen=True)
class Fingerprint:
    digest: str
    sources: dict[str, str]
    """The project's and the workspace's own files, with a hash of each one's code."""
    outside: dict[str, str]
    """Every other file, by its whole path. A run may hold only the digest of this."""


def fingerprint(dependencies: Dependencies, plan: StudyPlan) -> Fingerprint:
    modules = [module for module in plan.modules() if dependencies.build.can_compile(module)]
    readings = [
        dependencies.of_driver,
        *(dependencies.of_module(m) for m in modules if not m.python),
    ]
    files = {file for reading in readings for file in reading.files}
    interpreter = ""
    if in_python := [kernel_files.by_name()[m.kernel] for m in modules if m.python]:
        used = python_host.files_of_peers(in_python)
        # Any other Python can open or import what it likes, so it is always measured again.
        interpreter = python_host.identity() if used else uuid.uuid4().hex
        files |= {str(file) for file in [*(used or in_python), *python_host.SOURCES]}

    # The toolkit and other libraries may lie inside the workspace.
    searched = {folder for reading in readings for folder in reading.searched}
    libraries = tuple(f"{f}/" for f in searched - {*map(str, kernel_files.include_folders())})
    parts = ("kernels", "experiments", "cmake")
    certainly = tuple(f"{root / part}/" for root in locations.roots() for part in parts)
    roots = tuple(f"{root}/" for root in locations.roots())
    idle = _idle_parts(plan)
    sources, outside = {}, {}
    for file in sorted(files):
        is_code = file.endswith((".cu", ".cuh", ".h", ".hpp", ".inc", ".py"))
        if file.startswith(certainly) or (
            is_code and file.startswith(roots) and not file.startswith(libraries)
        ):
            if (path := Path(file)).stem not in idle or not path.is_relative_to(HARNESS):
                own = kernel_files.code_hash(path, dependencies.content(file))
                sources[locations.shown(path)] = own
        else:
            outside[file] = dependencies.digest(file)
    # Only the outside files' contents count, so that the checkout can be moved.
    content = [plan.entries(), sources, sorted(outside.values()), interpreter]
    return Fingerprint(digest(json.dumps(content)), sources, outside)


def _idle_parts(plan: StudyPlan) -> set[str]:
    idle = {part for part, runs in ONLY_FOR.items() if not any(map(runs, plan.cases))}
    used = {file for case in plan.cases for file in TASKS[case.task].files}
    return idle | {file for task in TASKS.values() for file in task.files} - used
