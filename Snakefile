# Targets: all, measure, paper, report. Their --config keys are in docs/running.md.

import shlex
import sys
from pathlib import Path

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(workflow.basedir) / "analysis"))

from reduction_lab import workflow as lab

lab.export_environment()
lab.show_errors(workflow.output_settings.quiet)
request = lab.read_request(config)
PYTHON = f"{shlex.quote(sys.executable)} -P -m"
JOB = f"{PYTHON} reduction_lab.jobs"
# A job's messages go both to the terminal and to its log.
LOGGED = "2>&1 | tee {log:q} >&2"


rule all:
    input:
        lambda _: lab.main_job(request),
    localrule: True
    shell:
        "{JOB} conclude {input:q}"


include: "experiments/rules/measure.smk"
include: "experiments/rules/evidence.smk"
include: "experiments/rules/report.smk"
include: "experiments/rules/paper.smk"
