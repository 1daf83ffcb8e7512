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


# Each card is two resources. Timing takes the whole of `quiet`, and every other job takes a part of
# it, so nothing runs beside timing. The others that launch kernels take turns at `tools`.
WHOLE = 1000
CARDS = range(len(plan.cards))
engine.add_resources(workflow, {f"{name}_{i}": WHOLE for name in ("quiet", "tools") for i in CARDS})


def of_every_card(quiet):
    return {f"quiet_{index}": quiet for index in CARDS}


def of_its_card(**amounts):
    def of(card, amount):
        return lambda w: amount if card.series == w.series else 0

    return {f"{k}_{i}": of(plan.cards[i], amount) for k, amount in amounts.items() for i in CARDS}


# Priorities put the jobs in order. Edges could not, as one study's failure would stop the others.
ORDER = [
    "driver", "slow kernel", "kernel", "main time", "gate", "main counters", "main code",
    "later slow kernel", "precompile", "later kernel", "time", "counters", "code",
    "main sanitizer", "sanitizer",
]  # fmt: skip


def priority(job, place=0):
    return 1000 * (len(ORDER) - ORDER.index(job)) - min(place, 999)


def priority_of_step(step):
    def of(w):
        study = study_of(w)
        return priority("main " * study.is_main + step, [*study.card.studies].index(study.name))

    return of
