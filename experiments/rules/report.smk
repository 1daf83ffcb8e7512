rule report_card:
    input:
        lambda w: request.receipt_before(w.invocation, w.card, "reported"),
    output:
        CARD + "/reported.json",
    log:
        CARD_LOG + "/report.log",
    localrule: True
    shell:
        "{JOB} report {input:q} {output:q} " + LOGGED


rule report:
    localrule: True
    params:
        run=request.run,
    shell:
        "{PYTHON} reduction_lab report {params.run:q}"
