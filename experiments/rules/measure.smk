CARD = lab.RECEIPTS + "/{invocation}/{card}"
CARD_LOG = "build/logs/{invocation}/{card}"
# On a cluster, a card is a GPU model to ask Slurm for.
ON_CARD = request.resources()


wildcard_constraints:
    invocation="[^/]+",
    card="[^/]+",


rule request:
    output:
        lab.RECEIPTS + "/{invocation}/request.json",
    localrule: True
    params:
        json=lambda _: request.model_dump_json(),
    shell:
        "printf %s {params.json:q} > {output:q}"


rule build:
    input:
        rules.request.output,
    output:
        CARD + "/built.json",
    log:
        CARD_LOG + "/build.log",
    resources:
        **ON_CARD,
    shell:
        "{JOB} build {input:q} {output:q} {wildcards.card:q} " + LOGGED


rule time:
    input:
        lambda w: request.receipt_before(w.invocation, w.card, f"timed/{w.study}"),
    output:
        CARD + "/timed/{study}.json",
    log:
        CARD_LOG + "/time-{study}.log",
    resources:
        **ON_CARD,
    shell:
        "{JOB} time {input:q} {output:q} {wildcards.study:q} " + LOGGED


rule measured:
    input:
        lambda _: request.final_receipts(),
    localrule: True


rule measure:
    input:
        lambda _: request.final_receipts(),
    localrule: True
    shell:
        "{JOB} conclude {input:q}"
