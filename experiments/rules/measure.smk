# From a study to its times and its evidence. `update` keeps Snakemake from deleting an output.

ASKED = WORK + "/asked-{asked}"


def programs(w):
    return here(study_of(w).programs)


def any_of(w, *steps):
    return here(study_of(w).output(step) for step in steps if step in study_of(w).steps)


def prepared(w):
    return programs(w) + any_of(w, "precompile", "load")


def timed(w):
    return programs(w) + here([study_of(w).output("time")])


def countable(w):
    return timed(w) if study_of(w).needs_its_times("counters") else programs(w) + after_the_gate()


def after_the_gate():
    return GATE * bool(plan.built_later)


rule preload:
    input:
        lambda w: programs(w) + after_the_gate(),
    output:
        temp(WORK + "/preloaded"),
    log:
        WORK + "/logs/preload.log",
    priority: priority("preload")
    resources:
        **resources_of_step("preload"),
    run:
        session.do(study_of(wildcards), "preload", Path(log[0]))


rule precompile:
    input:
        lambda w: here([study_of(w).card.programs.driver]) + after_the_gate(),
        lambda w: any_of(w, "preload"),
    output:
        temp(WORK + "/precompiled"),
    log:
        WORK + "/logs/precompile.log",
    priority: priority("precompile")
    resources:
        **resources_of_step("precompile"),
    run:
        session.do(study_of(wildcards), "precompile", Path(log[0]))


rule load:
    input:
        lambda w: any_of(w, "preload", "precompile"),
    output:
        temp(WORK + "/loaded"),
    log:
        WORK + "/logs/load.log",
    priority: priority("load")
    resources:
        **resources_of_step("load"),
    run:
        session.do(study_of(wildcards), "load", Path(log[0]))


rule time:
    input:
        prepared,
    output:
        update(WORK + "/record.json"),
    log:
        WORK + "/logs/time.log",
    priority: priority_of_step("time")
    resources:
        **resources_of_step("time"),
    run:
        session.do(study_of(wildcards), "time", Path(log[0]))


rule count:
    input:
        countable,
    output:
        update(ASKED + "/counters.csv"),
    log:
        WORK + "/logs/counters-{asked}.log",
    priority: priority_of_step("counters")
    resources:
        **resources_of_step("counters"),
    run:
        session.do(study_of(wildcards), "counters", Path(log[0]))


rule sanitize:
    input:
        timed,
    output:
        update(ASKED + "/sanitizer.csv"),
    log:
        WORK + "/logs/sanitizer-{asked}.log",
    priority: priority_of_step("sanitizer")
    resources:
        **resources_of_step("sanitizer"),
    run:
        session.do(study_of(wildcards), "sanitizer", Path(log[0]))


rule disassemble:
    input:
        timed,
    output:
        update(ASKED + "/code.csv"),
    log:
        WORK + "/logs/code-{asked}.log",
    priority: priority_of_step("code")
    resources:
        **resources_of_step("code"),
    run:
        session.do(study_of(wildcards), "code", Path(log[0]))
