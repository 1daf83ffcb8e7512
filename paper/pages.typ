// The generated parts of the README and the manual.
#import "markdown.typ": *
#import "studies/axes/drawn.typ": drawn-headline

#let answers(names, with-command: false) = for name in with-text(names, "readme") [
  #let study = studies.at(name)

  *#if study.lesson.headline == none { study.question } else { study.lesson.headline.question }*
  #verbatim(as-markdown(include "studies/" + name + "/readme.typ").trim())
  #if with-command [

    Rerun it with #raw("./reproduce measure " + name), or #link("docs/report.html#study-" + name)[read it in the report].
  ]
]

#generated("core")[
  Our figures are from an NVIDIA #name-of(first), held to as many streaming multiprocessors (SMs) as the source's GPU had.
  A published ratio is _reproduced_ if ours lies #link("docs/method.md#reproduction")[close to it], which means within 3% to 10%.
  It has the _same direction_ if the same kernel wins by at least a quarter as much.
  We revised #sourced.filter(claim => claim.revised != "").len() of our tests of the sources' claims after seeing their results.
  #for gpu in other-featured [The paper and the report also have results from an NVIDIA #name-of(gpu). ]

  #answers(data.outline.first, with-command: true)
]

#generated("reproduction")[
  Of #graded() published ratios of times, #graded("reproduced") are _reproduced_ by the unchanged kernels.
  #other-grades
  #if with-stages != () [We have stages for #with-stages.len() of the ratios. With those, #graded("reproduced", staged: true) of the #graded() are _reproduced_.]
  #if graded(timed: false) > 0 [The sources also give #graded(timed: false) counts, such as those of instructions and memory requests, and #graded("reproduced", timed: false) of those are _reproduced_.]

  A grade can change from one machine to another, especially if the published effect is only a few percent. #reproduced-on-others
]

#generated("answers")[
  #answers(studies.keys().filter(name => name not in data.outline.first))

  #if data.others.len() > 0 [
    Other runs gave these ratios, using all their SMs. The sign ≠ marks a GPU that goes against the answer above.
    #let headed = studies.pairs().filter(((_, study)) => study.lesson.headline != none)
    #markdown-table(
      ("GPU", "studies", ..headed.map(((_, study)) => study.title + ": " + study.lesson.headline.ratio)),
      ..data.others.values().map(card => (card.name, card.studies.len(), ..headed.map(((name, study)) => {
        let found = card.claims.at(study.lesson.headline.claim, default: (text: ""))
        let is-open = found.text != "" and (not found.applies or (found.verdict == "inconclusive" and not found.observation))
        if found.text == "" { "–" } else { found.text } + if is-open { " (inconclusive)" } + if card.causes.at(name, default: none) in ("differs", "absent") { " ≠" }
      }))),
    )
  ]
]

#generated("tensors", drawn-headline)

#generated("library", include "sections/library.typ")
