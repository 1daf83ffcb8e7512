"""Where things are.

The project holds the shipped sources and data. The workspace is the only place written to.
In a checkout they are one folder; installed, the workspace is the current directory.
"""

import functools
import itertools
import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "project").is_dir()
COMMAND = "reduction-lab" if INSTALLED else "./reproduce"
PROJECT = PACKAGE / "project" if INSTALLED else PACKAGE.parents[1]
STAGE = "REDUCTION_LAB_STAGE"  # within `bench`: the folder with its study and the user's files
_path = functools.cache(Path)  # the kernels are listed hundreds of times in one command


def workspace() -> Path:
    chosen = os.environ.get("REDUCTION_LAB_WORKSPACE")
    if chosen:
        return Path(chosen).resolve()
    return Path.cwd() if INSTALLED else PROJECT


def build_folder() -> Path:
    """Everything here can be deleted and made again."""
    return workspace() / "build"


def results_folder() -> Path:
    return workspace() / "results"


def roots() -> list[Path]:
    """The folders searched for kernels, studies and published runs, the user's own first."""
    return list(dict.fromkeys([workspace(), PROJECT]))


def find(folder: str, *suffixes: str, deep: bool = False) -> dict[str, Path]:
    """A folder's files under any root, by stem.

    The user's root wins, then the first suffix, and then a file that is in no subfolder.
    """
    found: dict[str, Path] = {}
    for root in [*filter(None, [os.environ.get(STAGE)]), *roots()]:
        listings = [*itertools.islice(os.walk(f"{root}/{folder}"), None if deep else 1)]
        for suffix, (parent, _, names) in itertools.product(suffixes, listings):
            for name in names:
                if name.endswith(suffix) and name[0] != ".":
                    found.setdefault(name.removesuffix(suffix), _path(parent, name))
    return dict(sorted(found.items()))


def shown(path: Path) -> str:
    """Within its root. Of any other file only the name, since a run must hold no path."""
    within = (root for root in roots() if path.is_relative_to(root))
    return str(path.relative_to(next(within, path.parent)))


def export() -> None:
    """Lets other processes import this package, and keeps their caches inside the workspace."""
    paths = [str(PACKAGE.parent), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(paths))
    os.environ["REDUCTION_LAB_WORKSPACE"] = str(workspace())
    os.environ["MPLCONFIGDIR"] = str(build_folder() / "cache/matplotlib")
    os.environ["XDG_CACHE_HOME"] = str(build_folder() / "cache")
    os.environ.setdefault("TRITON_CACHE_DIR", str(build_folder() / "cache/triton"))
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(build_folder() / "cache/inductor"))
    os.environ.setdefault("CUPY_CACHE_DIR", str(build_folder() / "cache/cupy"))
    os.environ["CUDA_CACHE_PATH"] = str(build_folder() / "cache/cuda")
