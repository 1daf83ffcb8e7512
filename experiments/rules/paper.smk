# Each rule has an output under build/, so a fresh clone regenerates the committed files too.
rule tables:
    input:
        lambda _: lab.analysis_inputs(),
    output:
        expand("figures/{name}.csv", name=["summary", "claims", "literature"]),
        data="build/paper/data.json",
    log:
        "build/logs/tables.log",
    shell:
        "{JOB} tables {output.data} " + LOGGED


rule figures:
    input:
        lambda _: lab.analysis_inputs(),
    output:
        lab.figure_files(),
        touch("build/paper/figures.done"),
    log:
        "build/logs/figures.log",
    shell:
        "{JOB} figures " + LOGGED


rule typeset:
    input:
        rules.figures.output,
        lab.paper_sources("*.typ"),
        data=rules.tables.output.data,
    output:
        "paper/paper.pdf",
        flags="build/paper/unsupported.txt",
    log:
        "build/logs/typeset.log",
    shell:
        "{JOB} typeset {input.data} {output.flags} " + LOGGED


rule markdown:
    input:
        lab.paper_sources("*.md"),
        data=rules.tables.output.data,
    output:
        touch("build/paper/markdown.done"),
    log:
        "build/logs/markdown.log",
    shell:
        "{JOB} markdown {input.data} " + LOGGED


rule paper:
    input:
        lab.PAPER,
        rules.tables.output,
        rules.figures.output,
    localrule: True
