# On a cluster only the node knows its card and tools, so one job a model runs this workflow there.
# That also keeps a run's processes on one card, for one wait in the queue.

from reduction_lab.pipeline.invocation import MODEL

ASKED = [
    *lab.request.studies,
    f"--processes={lab.request.processes}",
    *["--quick"] * lab.request.quick,
    *["--fresh"] * lab.request.fresh,
    *["--no-evidence"] * (not lab.request.evidence),
]
NODE = f"build/slurm/{{model}}-{digest(str(ASKED))}"
# In a profile, a user's own defaults would drop these. The plugin's gpu_model takes no hyphen.
ON_A_NODE = {"runtime": 60, "mem_mb": 8000, "cpus_per_task": 4} | (
    {"slurm_extra": lambda w: f"--gpus-per-node={w.model}:1"}
    if any("-" in model for model in lab.request.models)
    else {"gpu": 1, "gpu_model": lambda w: w.model}
)


def from_the_nodes():
    lab.summaries = [Path(f"{NODE}.txt".format(model=model)) for model in lab.request.models]
    for summary in lab.summaries if lab.for_real and workflow.is_main_process else ():
        summary.unlink(missing_ok=True)  # the node's driver or compiler may have changed
        summary.with_suffix(".log").unlink(missing_ok=True)
    return here(lab.summaries)


rule on_a_node:
    input:
        lambda _: matching("kernels/**/*", "experiments/harness/**/*", "experiments/studies/*"),
    output:
        NODE + ".txt",
    log:
        NODE + ".log",
    resources:
        **ON_A_NODE,
    params:
        command=[sys.executable, "-P", "-m", "reduction_lab", "measure", *ASKED],
    shell:
        "{MODEL}={wildcards.model:q} {params.command:q} 2>>{log:q} | tee {output:q} >>{log:q}"
