# What the rules share: the names of files, the cards as resources, and the order of the jobs.

from reduction_lab.pipeline.engine import here

# A study's working files. pipeline/plan.py explains the name.
WORK = "results/{gpu}/.work/{series}/{study}-{fingerprint}"


wildcard_constraints:
    build="(?:sm|compute)_[^/]+",
    content="[0-9a-f]{16}",
    fingerprint="[0-9a-f]{16}",
    gpu="[^/]+",
    series="[0-9a-f]{8}-[0-9]+",
    study="[a-z0-9_]+",


def study_of(w):
    return plan.study(w.series, w.study)


# Each card is two resources, of which a job takes a share. Timing has the `gpu` to itself. It takes
# the whole `host` too, unless a busy host cannot move its times. Every other job takes a part of it.
WHOLE = 1000
CARDS = range(len(plan.cards))
engine.add_resources(workflow, {f"{name}_{i}": WHOLE for name in ("host", "gpu") for i in CARDS})
# The sanitizer, torch.compile and loading give no time that we keep, so they may run at once.
# Disassembling needs no GPU. Its small share stops it from starting during timing, and then holding
# up a study that needs the whole host. Main studies are exempt, so that their answers come early.
# A study that waits for `load` is timed last, so it leaves room for disassembling.
GPU_SHARES = {
    "time": WHOLE, "counters": 980, "sanitizer": 600, "precompile": 300, "load": 25, "code": 1,
    "preload": 0,
}  # fmt: skip


def of_every_card(host):
    return {f"host_{index}": host for index in CARDS}


def resources_of_step(step):
    def share(resource, study):
        if resource == "host":
            return WHOLE if step == "time" and study.plan.needs_a_quiet_host else 1
        if step == "code" and study.is_main:
            return 0
        is_late = step == "time" and "load" in study.steps
        is_cramped = step == "sanitizer" and not study.card.driver().is_roomy
        return GPU_SHARES["counters" if is_late or is_cramped else step]

    def of(resource, card):
        return lambda w: share(resource, study_of(w)) if card.series == w.series else 0

    return {f"{name}_{i}": of(name, plan.cards[i]) for name in ("host", "gpu") for i in CARDS}


# Priorities put the jobs in order. Edges could not, as one study's failure would stop the others.
ORDER = [
    "driver", "main quiet time", "slow kernel", "kernel", "gate", "main time", "main counters",
    "main code", "quiet time", "time", "later slow kernel", "later kernel", "preload",
    "precompile", "load", "main sanitizer", "sanitizer", "counters", "code",
]  # fmt: skip


def priority(job, place=0):
    return 1000 * (len(ORDER) - ORDER.index(job)) - min(place, 999)


def priority_of_step(step):
    def of(w):
        study = study_of(w)
        quiet = "quiet " * (step == "time" and study.plan.needs_a_quiet_host)
        place = [*study.card.studies].index(study.name)
        return priority("main " * study.is_main + quiet + step, place)

    return of
