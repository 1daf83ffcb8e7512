"""A matplotlib canvas as a file's bytes, the same every time, and many of them on all cores."""

import concurrent.futures
import dataclasses
import functools
import io
import multiprocessing
import os
import pickle
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure as Canvas

from reduction_lab.core import locations, working_files
from reduction_lab.core.files import digest

Drawing = Callable[[], Canvas]
DRAWINGS_A_PROCESS = 6  # starting one costs about as much as drawing these
SETTINGS: dict[Any, Any] = {
    "axes.titlesize": "medium",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "text.parse_math": False,
    "svg.hashsalt": "reduction-lab",
    "pdf.fonttype": 42,
}
UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


@dataclasses.dataclass(frozen=True)
class Medium:
    points: float = 7
    format: str = "svg"
    outlines: bool = True
    """Otherwise an SVG's text is left to the viewer's fonts, which is far smaller."""

    def save(self, drawing: Drawing) -> bytes:
        own: dict[Any, Any] = {
            "font.size": self.points,
            "font.sans-serif": [
                "DejaVu Sans"
            ],  # the default list would be repeated for every label
            "svg.fonttype": "path" if self.outlines else "none",
        }
        with mpl.rc_context():
            mpl.rcdefaults()
            mpl.rcParams.update(SETTINGS | own)
            output = io.BytesIO()
            drawing().savefig(output, format=self.format, dpi=400, metadata=UNDATED[self.format])
        return output.getvalue()

    def save_all(self, drawings: Mapping[str, Drawing]) -> dict[str, bytes]:
        """A picture is kept under build/, named by its data and by the code that draws it."""
        folder = locations.build_folder() / "cache/figures"
        kept = {name: folder / _digest_of((self, drawing)) for name, drawing in drawings.items()}
        missing = {kept[n]: d for n, d in drawings.items() if not working_files.is_whole(kept[n])}
        for path, content in zip(missing, self._draw([*missing.values()]), strict=True):
            working_files.write(path, content)
        return {name: path.read_bytes() for name, path in kept.items()}

    def _draw(self, drawings: list[Drawing]) -> list[bytes]:
        workers = min(len(os.sched_getaffinity(0)), len(drawings) // DRAWINGS_A_PROCESS)
        if workers < 2:
            return [*map(self.save, drawings)]
        context = multiprocessing.get_context("spawn")  # forking is unsafe in Snakemake's threads
        with concurrent.futures.ProcessPoolExecutor(workers, context) as pool:
            return [*pool.map(self.save, drawings)]


class _Canonical(pickle.Pickler):
    """Equal values give equal bytes, whichever objects they share and however they hash."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True

    def persistent_id(self, value: Any) -> list[str] | None:
        return sorted(map(repr, value)) if isinstance(value, set | frozenset) else None


def _digest_of(value: object) -> str:
    _Canonical(pickled := io.BytesIO()).dump(value)
    return digest(_code() + pickled.getvalue())


@functools.cache
def _code() -> bytes:
    sources = sorted(locations.PACKAGE.glob("*/**/*.py"))
    return digest(b"".join([mpl.__version__.encode(), *map(Path.read_bytes, sources)])).encode()
