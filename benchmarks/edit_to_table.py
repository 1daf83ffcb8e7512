"""Times `bench` from an edit of a file to the last row of its table, as a user waits for it.

The first call builds the driver and times the peers, and is shown apart.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EDITS = int(sys.argv[1]) if sys.argv[1:] else 5


def seconds_to_table(file: Path) -> float:
    start = time.monotonic()
    command: list[str | Path] = [ROOT / "reproduce", "bench", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        ends = [time.monotonic() for line in process.stdout or [] if line.startswith("read floor")]
    if process.returncode or not ends:
        sys.exit("bench gave no table")
    return ends[-1] - start


def main() -> None:
    text = (ROOT / "example/bench/sum.cu").read_text()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for edit in range(EDITS + 1):
            file = Path(folder, "sum.cu")
            file.write_text(text.replace("1024", str(1024 + edit)))
            times.append(seconds_to_table(file))
            print(f"edit {edit}" if edit else "first call", f"{times[-1]:.1f} s", flush=True)
    print(f"An edit reaches the table in {statistics.median(times[1:]):.1f} s, as a median.")


if __name__ == "__main__":
    main()
