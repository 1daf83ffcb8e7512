# Targets: all, bench, build, measure, paper, report, tune. Their keys are in docs/running.md.

import os
import sys
from pathlib import Path

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(workflow.basedir) / "analysis"))

from reduction_lab.core import locations


workdir: os.environ.setdefault("REDUCTION_LAB_WORKSPACE", os.getcwd())


os.environ["REDUCTION_LAB_WORKSPACE"] = os.getcwd()
locations.export()

from reduction_lab.pipeline import engine

session = engine.session_for(config)
plan = session.plan
planned = engine.wanted(workflow, session.goal.outputs)
of_the_paper = engine.wanted(workflow, session.paper.outputs)


rule all:
    input:
        planned,
        of_the_paper,


include: "experiments/rules/common.smk"
include: "experiments/rules/build.smk"
include: "experiments/rules/measure.smk"
include: "experiments/rules/cluster.smk"
include: "experiments/rules/paper.smk"


# The session has planned for whichever of these was named.
rule measure:
    input:
        planned,


rule bench:
    input:
        planned,


rule tune:
    input:
        planned,


rule build:
    input:
        planned,


rule report:
    localrule: True
    params:
        python=sys.executable,
        run=session.request.run,
    shell:
        "{params.python:q} -P -m reduction_lab report {params.run:q}"


onsuccess:
    engine.finish(session, True)


onerror:
    engine.finish(session, False)
