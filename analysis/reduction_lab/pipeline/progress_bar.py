"""What the user sees while the jobs run: one bar on a terminal, and plain lines in a log."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from tqdm import tqdm

from reduction_lab.core.errors import progress

FORMAT = "{percentage:3.0f}% |{bar:20}| {elapsed} gone, about {remaining} left  {desc}"


class ProgressBar:
    def __init__(self, seconds: Mapping[Path, float]) -> None:
        """`seconds` has an estimate for each job, by its output."""
        self._left = dict(seconds)
        self._running: list[str] = []
        self._bar = tqdm(
            total=sum(seconds.values()) * 1.001,  # so that rounding cannot take it past its end
            bar_format=FORMAT, smoothing=0, miniters=0, leave=False, dynamic_ncols=True,
            disable=not (seconds and sys.stderr.isatty()),
        )  # fmt: skip

    @contextlib.contextmanager
    def job(self, output: Path, words: str) -> Iterator[Callable[[float], None]]:
        """Gives a function that takes each share of the job as it is done."""
        if output not in self._left:  # Snakemake runs it again, and it will find nothing to do
            yield lambda _: None
            return
        if self._bar.disable:
            progress(words)
        seconds = self._left[output]

        def advance(share: float) -> None:
            with tqdm.get_lock():
                step = min(share * seconds, self._left[output])
                self._left[output] -= step
                self._bar.update(step)
                self._bar.set_description_str("".join(self._running[-1:]))

        self._running.append(words)
        advance(0)
        try:
            yield advance
        finally:
            self._running.remove(words)
            advance(1)

    def close(self) -> None:
        self._bar.close()
