"""The files in data/bench. The first line of each gives its options and what must become of it."""

import re
import shlex

from synthetic import ROOT

FOLDER = ROOT / "tests/data/bench"
FILES = sorted(str(path.relative_to(FOLDER)) for path in FOLDER.glob("*/*.*"))
OPTION = re.compile(r"--partials|--[a-z-]+ (?:'[^']*'|[\w^]+)")


def options(name):
    first_line = (FOLDER / name).read_text().partition("\n")[0]
    return shlex.split(" ".join(OPTION.findall(first_line)))
