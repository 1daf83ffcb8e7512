// Every number in the paper, the README and the manual comes through these functions, from the published runs.
// The text quotes the first featured card. A sentence that states a finding needs it on all of them.

#let data = json("data.json")
#let gpus = data.featured.map(gpu => (gpu, data.gpus.at(gpu))).to-dict()
#let studies = data.studies
#let claims = studies.values().map(study => study.claims).join(default: (:))
#let first = data.featured.first()
#let other-featured = data.featured.slice(1)
#let name-of(gpu) = data.gpus.at(gpu).name
#let short-name(gpu) = name-of(gpu).replace(regex(" \\d+GB.*"), "")
#let the-cards(slugs) = slugs.map(gpu => "the " + name-of(gpu)).join(", ", last: " and ")
// Those of the studies that were measured, and have that file in their folder.
#let with-text(names, file) = names.filter(name => name in studies and name + "/" + file in data.texts)

// The sources' claims. A study that only another card has run is in the appendix, and is not counted.
#let sourced = claims.values().filter(claim => claim.source in data.references and first in claim.on)
#let tested = sourced.filter(claim => not claim.observation)
// The published figures that count in the totals. Each is a ratio of times, or else a count.
#let counted(timed: true) = sourced.filter(claim => {
  claim.counted and claim.timed == timed and claim.reproduction.at(first) != none
})
#let with-stages = counted().filter(claim => first in claim.staged)
// How many have one of these grades, or any grade. With `staged`, a figure that has stages is graded after them.
#let graded(..words, timed: true, staged: false, gpu: first) = counted(timed: timed).filter(claim => {
  let word = if staged and gpu in claim.staged { claim.staged.at(gpu).reproduction } else { claim.reproduction.at(gpu, default: none) }
  words.pos() == () or word in words.pos()
}).len()
// The other grades of the unchanged kernels, in sentences.
#let other-grades = [
  Another #graded("same direction") have the _same direction_ but a different size.
  #let rest = ("not reproduced", "inconclusive").filter(word => graded(word) > 0)
  #if rest != () [Of the rest, #rest.map(word => [#graded(word) #if graded(word) == 1 [is] else [are] #emph(word)]).join([ and ]).]
]
// How many ratios each other featured GPU reproduces. A GPU is left out unless every ratio has a grade on it.
#let reproduced-on-others = for gpu in other-featured {
  if counted().all(claim => claim.reproduction.at(gpu, default: none) != none) [
    On the #short-name(gpu), the unchanged kernels reproduce #graded("reproduced", gpu: gpu) of the #graded() ratios.
    #if with-stages != () [With the stages, they reproduce #graded("reproduced", staged: true, gpu: gpu).]
  ]
}
// The outcome of a claim's present or first test, at its source's scale if it has one.
#let at-scale(test, claim) = {
  let found = if claim.source_card != none { test.scaled } else { test.on }
  found.at(first, default: (verdict: none))
}

// The first card's figure. If that card has none, it is another's, which is then named.
#let span(found) = {
  let known = found.filter(one => one.value != none)
  if known == () { return [(not measured)] }
  let one = known.find(one => one.at("gpu", default: first) == first)
  let shown(one) = one.text.replace(regex("^-"), "−") + if not one.at("applies", default: true) { " (inconclusive)" }
  if one != none { box(shown(one)) } else [#shown(known.first()) (#name-of(known.first().gpu))]
}
#let percent(found) = [#span(found.map(one => if one.value == none { one } else { one + (text: str(calc.round(100 * one.value))) }))%]
#let each(by-card, pick) = by-card.pairs().map(((gpu, own)) => pick(own) + (gpu: gpu))

// A claim's outcome by card, empty if no run has the claim.
#let outcomes(id, scaled: false) = {
  claims.at(id, default: (on: (:), scaled: (:))).at(if scaled { "scaled" } else { "on" })
}

// Each of these gives one {value, text} a card.
#let effect(id, check: 0, scaled: false) = {
  each(outcomes(id, scaled: scaled), found => found.checks.at(check))
}
#let walks(id) = claims.at(id, default: (staged: (:))).staged
// A ratio after its last stage. With `step`, 0 is the whole GPU, 1 the source's SMs and 2 the first stage.
#let staged(id, step: -1) = each(walks(id), walk => walk.steps.at(step))
#let accounted(id) = each(walks(id), walk => walk.accounted)
#let grades(id) = claims.at(id, default: (reproduction: (:))).reproduction
#let number(study, name) = {
  each(studies.at(study, default: (numbers: (:))).numbers, own => own.at(name))
}
#let cell(study, table, case, column) = {
  let cards = if study in studies { studies.at(study).tables.at(table).on } else { (:) }
  for gpu in data.gpus.keys().filter(gpu => gpu in cards) {
    let rows = cards.at(gpu)
    let index = rows.first().position(heading => heading == column)
    assert(index != none, message: table + " has no column " + column)
    for row in rows.filter(row => row.first() == case) {
      let text = row.at(index)
      let numeric = text.match(regex("^-?[0-9][0-9,.e+-]*$")) != none
      ((text: text, value: if numeric { float(text.replace(",", "")) }, gpu: gpu),)
    }
  }
  ()
}

// Other people's figures, each beside ours. `where` picks rows by their fields.
#let literature(..where) = {
  let rows = data.gpus.values().map(gpu => gpu.literature.map(row => row + (card: gpu.name))).flatten()
  rows.filter(row => where.named().pairs().all(((key, value)) => row.at(key) == value))
}
#let published(field: "published", ..where) = literature(..where).map(row => row.at(field))
#let derived(value, digits: 2) = {
  let (whole, ..fraction) = str(calc.round(value, digits: digits)).split(".")
  let decimals = (fraction.at(0, default: "") + "0" * digits).slice(0, digits)
  ((value: value, text: if digits == 0 { whole } else { whole + "." + decimals }),)
}

#let e(..arguments) = span(effect(..arguments))
#let s(..arguments) = span(effect(..arguments, scaled: true))
#let after(..arguments) = span(staged(..arguments))
#let n(..arguments) = span(number(..arguments))
#let c(..arguments) = span(cell(..arguments))
#let theirs(id) = claims.at(id, default: (published: "")).published
#let p(..arguments) = span(published(..arguments))

// The build reports each of these, and the page shows it in red.
#let given(supported, why, body) = if supported { body } else {
  [#metadata(why)<unsupported>]
  text(fill: rgb("#c00000"), body + [ \[The data no longer support this: #why.\]])
}

// The first card's word of several, or else that of another card, which is then named.
#let word-of(by-card, say) = {
  if by-card.len() == 0 { return say("not measured") }
  let gpu = if first in by-card { first } else { by-card.keys().first() }
  say(by-card.at(gpu)) + if gpu != first [ on the #name-of(gpu)]
}
// A verdict as the end of a sentence about its claim.
#let as-verb(word) = if word == "holds" [holds] else [is #word]
#let tally(id) = {
  let found = outcomes(id).pairs().map(((gpu, own)) => (gpu, own.verdict)).filter(((_, word)) => word != "not measured")
  word-of(found.to-dict(), as-verb)
}
#let grade(id) = word-of(grades(id).pairs().filter(((_, word)) => word != none).to-dict(), emph)

#let staged-grade(id) = word-of(walks(id).pairs().map(((gpu, walk)) => (gpu, walk.reproduction)).to-dict(), emph)
#let comes-back(id) = walks(id).at(first, default: (reproduction: none)).reproduction == "reproduced"

// A sentence that needs these verdicts, of a claim or of one of its checks, on every card that has one.
#let finding(verdicts, ids, body, check: none, scaled: false) = {
  for id in (ids,).flatten() {
    let found = outcomes(id, scaled: scaled).pairs()
    if check != none { found = found.map(((gpu, own)) => (gpu, own.checks.at(check))) }
    let measured = found.filter(((_, own)) => own.verdict != "not measured")
    let others = measured.filter(((_, own)) => own.verdict not in (verdicts,).flatten())
    let why = others.map(((gpu, own)) => own.verdict + " on " + gpu).join(", ")
    body = given(measured != () and others == (), id + if scaled { " at scale" } + ": " + why + if measured == () {
      "not measured"
    }, body)
  }
  body
}
#let holds = finding.with("holds")
#let fails = finding.with("contradicted")
#let holds-at-scale = holds.with(scaled: true)
#let fails-at-scale = fails.with(scaled: true)

// A sentence that needs a number to lie within bounds on every card.
#let within(found, least, most, body) = {
  let values = found.map(one => one.value).filter(value => value != none)
  let inside = values != () and values.all(value => least <= value and value <= most)
  let shown = found.map(one => one.text).join(", ", default: "nothing")
  given(inside, shown + " is not within " + str(least) + " to " + str(most), body)
}
#let above(found, least, body) = within(found, least, float.inf, body)
#let below(found, most, body) = within(found, -float.inf, most, body)

// The least and the greatest of several figures.
#let extent(found) = {
  let known = found.filter(one => one.value != none).sorted(key: one => one.value)
  if known == () [(not measured)] else [#known.first().text to #known.last().text]
}

// A sentence that needs these ratios to be reproduced after their stages, or else not to be.
#let reproduced(ids, body, wanted: true) = {
  let others = (ids,).flatten().filter(id => comes-back(id) != wanted)
  given(others == (), "the grade after the stages of " + others.join(", ", default: ""), body)
}
#let unreproduced = reproduced.with(wanted: false)
