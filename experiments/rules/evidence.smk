# Compiled code, counters and the sanitizer, one study at a time and after every timing.
rule examine:
    input:
        lambda w: request.receipt_before(w.invocation, w.card, f"examined/{w.study}"),
    output:
        CARD + "/examined/{study}.json",
    log:
        CARD_LOG + "/examine-{study}.log",
    resources:
        **ON_CARD,
    shell:
        "{JOB} examine {input:q} {output:q} {wildcards.study:q} " + LOGGED
