// The generated parts of the README and the manual.
#import "markdown.typ": *

#let answers(names) = for name in with-text(names, "readme") [
  #let study = studies.at(name)

  *#if study.lesson.headline == none { study.question } else { study.lesson.headline.question }*
  #verbatim(as-markdown(include "studies/" + name + "/readme.typ").trim())
]

#generated("core")[
  Our figures are from an NVIDIA #name-of(first). To come closer to an older GPU, we also limit it to that GPU's number of
  streaming multiprocessors (SMs). A published ratio is _reproduced_ if ours is within 10% of it, and the same version wins.
  It has the _same direction_ if that version wins, but our ratio is more than 10% off. The causes below are those that we found on our GPU.
  #for gpu in data.featured.slice(1) [The paper and the report also have results from an NVIDIA #name-of(gpu). ]

  #answers(data.outline.first)
]

#generated("reproduction")[
  Of #graded() published ratios of times, #graded("reproduced") are _reproduced_.
  Another #graded("same direction") have the _same direction_ but a different size.
  #if missed != () [The remaining #missed.len() are _not reproduced_.]
  #if undecided != () [For #if undecided == missed [all] else [#undecided.len()] of those, our measurement is too noisy to confirm or contradict the source's claim.]
  #if graded(timed: false) > 0 [The sources also give #graded(timed: false) counts, such as those of instructions and memory requests, and #graded("reproduced", timed: false) of those are _reproduced_.]
]

#generated("answers")[
  #answers(studies.keys().filter(name => name not in data.outline.first))

  #if data.others.len() > 0 [
    Other runs gave these ratios, using all their SMs. The sign ≠ marks a GPU that goes against the answer above.
    #let headed = studies.pairs().filter(((_, study)) => study.lesson.headline != none)
    #markdown-table(
      ("GPU", "studies", ..headed.map(((_, study)) => study.title + ": " + study.lesson.headline.ratio)),
      ..data.others.values().map(card => (card.name, card.studies.len(), ..headed.map(((name, study)) => {
        let ratio = card.claims.at(study.lesson.headline.claim, default: (text: "")).text
        if ratio == "" { "–" } else { ratio } + if card.causes.at(name, default: none) in ("differs", "absent") { " ≠" }
      }))),
    )
  ]
]

#generated("library", include "sections/library.typ")
