"""What a run records about itself. It holds no user name, host name or path."""

import datetime
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Annotated, Any

import pydantic
from pydantic import AfterValidator, BaseModel

from reduction_lab.core import locations
from reduction_lab.core.device import Device
from reduction_lab.core.errors import LabError
from reduction_lab.core.files import digest
from reduction_lab.core.privacy import flags_without_paths, without_paths
from reduction_lab.machine.telemetry import Conditions

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
QUICK, BENCH, TUNE = "quick", "bench", "tune"


def _without_uuid(card: str) -> str:
    """A digest still tells two cards apart, but does not name either."""
    return (
        digest(card) if re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", card) else card
    )


class Provenance(BaseModel):
    date: str
    commit: str
    dirty: bool | None


class StudyRecord(Provenance):
    """Added when a study's timings are stored. A study kept from an earlier run keeps its own."""

    sources: dict[str, str]
    outside: str = ""
    """A digest of all the other files that the compilers read."""
    module_options: dict[str, list[str]]
    conditions: list[Conditions]
    files: dict[str, str]
    """Name within the study's folder: digest."""
    gaps: dict[str, str] = {}
    """Evidence stage: why it could not be taken."""


class Setup(BaseModel):
    """Measurements are never mixed across a difference in any of these."""

    card: Annotated[str, AfterValidator(_without_uuid)]
    """A digest of the card's UUID, or on a cluster the model asked for."""
    driver: str
    toolkit: str
    host_compiler: Annotated[str, AfterValidator(without_paths)] = ""
    cub: dict[str, str]
    flags: Annotated[str, AfterValidator(flags_without_paths)]
    environment: dict[str, str] = {}
    """The variables that the compilers or CUDA read, without their paths."""
    environment_hash: str = ""
    """Of the same with their paths."""
    limits: dict[str, int] = {}
    """Those on the card's power and clocks."""
    seed: int
    processes: int
    scope: str = ""
    """Empty for whole studies; else `quick` or `bench`."""


class Manifest(Provenance):
    format_version: int = FORMAT_VERSION
    gpu: Device
    setup: Setup
    source_hash: str = ""
    planned: dict[str, str] = {}
    """Study: fingerprint of its cases and sources."""
    studies: dict[str, StudyRecord] = {}
    checksum: str = ""
    """Of all the other keys. Runs of the first two releases have none."""

    @pydantic.field_validator("gpu")
    @classmethod
    def _anonymous(cls, gpu: Device) -> Device:
        return gpu.model_copy(update={"uuid": _without_uuid(gpu.uuid)})

    @property
    def listed(self) -> list[tuple[str, str]]:
        """Each study, with each of its files."""
        return [(study, file) for study, record in self.studies.items() for file in record.files]

    def as_json(self) -> str:
        self.checksum = _checksum(self.model_dump(mode="json"))
        return self.model_dump_json(indent=1) + "\n"


def _checksum(content: dict[str, Any]) -> str:
    return digest(json.dumps(content | {"checksum": ""}, sort_keys=True))


def was_edited(run: Path) -> bool:
    content = json.loads((run / MANIFEST).read_bytes())
    return "checksum" in content and content["checksum"] != _checksum(content)


def read_manifest(run: Path) -> Manifest:
    try:
        content = json.loads((run / MANIFEST).read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise LabError(
                f"{run} has format {content['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade Reduction Lab."
            )
        return Manifest.model_validate(content)
    except (FileNotFoundError, NotADirectoryError):
        raise LabError(f"{run} is not a run: it has no {MANIFEST}.") from None
    except (ValueError, KeyError, TypeError, pydantic.ValidationError):
        raise LabError(f"{run} is damaged: its {MANIFEST} cannot be read.") from None


def provenance() -> Provenance:
    """A tree with no git history may be given its commit in REDUCTION_LAB_COMMIT."""
    date = datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    commit = _git("rev-parse", "HEAD")
    if commit is None:
        given = os.environ.get("REDUCTION_LAB_COMMIT", "")  # as `git describe --dirty` writes it
        dirty = given.endswith("-dirty") if given else None
        return Provenance(date=date, commit=given.removesuffix("-dirty"), dirty=dirty)
    return Provenance(date=date, commit=commit, dirty=bool(_git("status", "--porcelain")))


def _git(*arguments: str) -> str | None:
    if not (locations.PROJECT / ".git").exists():
        return None
    try:
        command = ["git", "--no-optional-locks", *arguments]
        done = subprocess.run(command, cwd=locations.PROJECT, capture_output=True, text=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout.strip()
