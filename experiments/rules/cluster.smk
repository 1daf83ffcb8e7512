# On a cluster only the node knows its card and tools, so one job a model runs this workflow there.
# That also keeps a run's processes on one card, for one wait in the queue.

from reduction_lab.pipeline import cluster
from reduction_lab.pipeline.planning import MODEL

request = session.request
[VERDICTS] = here([cluster.verdicts_of("{model}", request)])
# In a profile, a user's own defaults would drop these. The plugin's gpu_model takes no hyphen.
ON_A_NODE = {"runtime": 60, "mem_mb": 8000, "cpus_per_task": 4} | (
    {"slurm_extra": lambda w: f"--gpus-per-node={w.model}:1"}
    if any("-" in model for model in request.models)
    else {"gpu": 1, "gpu_model": lambda w: w.model}
)


rule on_a_node:
    output:
        VERDICTS,
    log:
        VERDICTS.removesuffix(".txt") + ".log",
    resources:
        **ON_A_NODE,
    params:
        command=[sys.executable, "-P", "-m", "reduction_lab", "measure", *cluster.options(request)],
    shell:
        "{MODEL}={wildcards.model:q} {params.command:q} 2>>{log:q} | tee {output:q} >>{log:q}"
