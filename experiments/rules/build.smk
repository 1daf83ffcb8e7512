# The driver and the kernel modules. Each is named by the content of all that its compiler reads,
# so no source is an input. `update` keeps a program that another command may be running.

from reduction_lab.pipeline import estimate

GATE = here(card.home / ".work" / card.series / "gate" for card in plan.cards[:1])


def is_later(w):
    return plan.builds[w.build].named(w.module) in plan.built_later


def priority_of_kernel(w):
    is_slow = estimate.is_slow(plan.module(w.build, w.module))
    return priority("later " * is_later(w) + "slow " * is_slow + "kernel")


rule driver:
    output:
        update("build/{build}/drivers/{content}/driver"),
    log:
        "build/{build}/logs/driver.{content}.log",
    priority: priority("driver")
    resources:
        **of_every_card(1),
    run:
        session.compile(wildcards.build, "", Path(log[0]))


rule kernel:
    input:
        lambda w: GATE * is_later(w),
    output:
        update("build/{build}/modules/{module}.{content}.so"),
    log:
        "build/{build}/logs/modules/{module}.{content}.log",
    priority: priority_of_kernel
    resources:
        **of_every_card(1),
    run:
        session.compile(wildcards.build, wildcards.module, Path(log[0]))


# It needs the host to itself, and yields to the main studies that do too. So it runs once those are
# timed or have failed. Without it, compiling the other kernels would keep them waiting.
rule gate:
    output:
        temp("results/{gpu}/.work/{series}/gate"),
    priority: priority("gate")
    resources:
        **of_every_card(WHOLE),
    run:
        Path(output[0]).touch()
