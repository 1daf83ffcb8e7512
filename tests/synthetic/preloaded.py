"""What the server of forked.py does once, so that no command has to."""

import gc
import importlib

from reduction_lab.study import validation

OURS = ("cli.bench", "cli.commands", "pipeline.engine", "pipeline.paper", "render.pages.report")
OTHERS = (
    "matplotlib.backends.backend_svg",
    "pytest",
    "scipy.stats",
    "smart_open",
    "snakemake.report",
)

for name in (*(f"reduction_lab.{name}" for name in OURS), *OTHERS):
    importlib.import_module(name)
validation.load_valid()  # its caches go by the files' contents, so they hold in any workspace
gc.freeze()
