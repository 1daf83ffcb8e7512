# From the published runs to the tables, the figures, the paper and the README.
# pipeline/paper.py names each output by all that it is made from, so no source is an input.

engine.add_resources(workflow, {"drawing": 1})  # matplotlib's settings belong to the whole process


def made_from(rule, w):
    output = locations.workspace() / rule.output[0].format(**dict(w.items()))
    return here(session.paper.jobs[output].inputs)


def make(output):
    with session.job():
        session.paper.run(locations.workspace() / output[0])


rule paper:
    input:
        of_the_paper,


rule analyse:
    output:
        "build/paper/analyse/{study}.{content}.zip",
    run:
        make(output)


rule draw:
    input:
        lambda w: made_from(rules.draw, w),
    output:
        "build/paper/draw/{study}.{content}.zip",
    resources:
        drawing=1,
    run:
        make(output)


rule trace:
    output:
        "build/paper/trace.{content}.zip",
    resources:
        drawing=1,
    run:
        make(output)


rule analyse_together:
    output:
        "build/paper/analyse_together.{content}.zip",
    resources:
        drawing=1,
    run:
        make(output)


rule typeset:
    input:
        lambda w: made_from(rules.typeset, w),
    output:
        "build/paper/typeset.{content}.zip",
    run:
        make(output)


rule web_page:
    output:
        "build/paper/web_page.{content}.zip",
    resources:
        drawing=1,
    run:
        make(output)
