// Every number in the paper comes through these functions, from the published runs.
// The prose is about the featured cards. Any others are in the appendix.

#let data = json("data.json")
#let gpus = data.featured.map(gpu => (gpu, data.gpus.at(gpu))).to-dict()
#let studies = data.studies
#let claims = studies.values().map(study => study.claims).join(default: (:))
#let name-of(gpu) = data.gpus.at(gpu).name
#let the-cards(slugs) = slugs.map(gpu => "the " + name-of(gpu)).join(", ", last: " and ")

// One figure for each featured card in turn, or one if they agree. Otherwise each card is named.
#let span(found) = {
  let known = found.filter(one => one.value != none)
  if known == () { return [(not measured)] }
  let texts = known.map(one => one.text.replace(regex("^-"), "−"))
  let cards = known.map(one => one.at("gpu", default: none))
  if none in cards or cards == data.featured {
    box((if texts.dedup().len() == 1 { texts.dedup() } else { texts }).join("\u{2009}/\u{2009}"))
  } else {
    texts.zip(cards).map(((text, gpu)) => text + " (" + name-of(gpu) + ")").join(", ")
  }
}
#let each(by-card, pick) = by-card.pairs().map(((gpu, own)) => pick(own) + (gpu: gpu))

// A claim's outcome by card, empty if no run has the claim.
#let outcomes(id, scaled: false) = {
  claims.at(id, default: (on: (:), scaled: (:))).at(if scaled { "scaled" } else { "on" })
}

// Each of these gives one {value, text} a card.
#let effect(id, check: 0, scaled: false) = {
  each(outcomes(id, scaled: scaled), found => found.checks.at(check))
}
#let cause(id, key) = {
  each(data.model.pairs().filter(((_, own)) => id in own.causes).to-dict(), own => own.causes.at(id).at(key))
}
#let grades(id) = claims.at(id, default: (reproduction: (:))).reproduction
// The cases of one of the model's ratios, by card: `key` of the one at `index`.
#let modelled(id, index, key) = {
  data.model.values().filter(own => id in own.causes).map(own => own.causes.at(id).cases.at(index).at(key))
}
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
#let derived(value, digits: 2) = ((value: value, text: str(calc.round(value, digits: digits))),)
#let setup(pick) = gpus.values().map(gpu => pick(gpu.setup)).dedup().map(str).join(" or ")

#let e(..arguments) = span(effect(..arguments))
#let s(..arguments) = span(effect(..arguments, scaled: true))
#let n(..arguments) = span(number(..arguments))
#let c(..arguments) = span(cell(..arguments))
#let p(..arguments) = span(published(..arguments))

// The build reports each of these, and the page shows it in red.
#let given(supported, why, body) = if supported { body } else {
  [#metadata(why)<unsupported>]
  text(fill: rgb("#c00000"), body + [ \[The data no longer support this: #why.\]])
}

// A claim's verdicts in words, for where the cards disagree.
#let tally(id) = {
  let found = outcomes(id).pairs().filter(((_, own)) => own.verdict != "not measured")
  let said(word) = {
    let cards = found.filter(((_, own)) => own.verdict == word).map(((gpu, _)) => name-of(gpu))
    if word == "holds" [holds] else [is #word]
    if cards.len() == 2 and found.len() == 2 [ on both cards] else [ on the #cards.join(", ", last: " and the ")]
  }
  found.map(((_, own)) => own.verdict).dedup().map(said).join(", ", last: " and ")
}

// A published figure's reproduction, in words.
#let grade(id) = {
  let found = grades(id).pairs().filter(((_, word)) => word != none)
  if found == () { return [not measured] }
  let words = found.map(array.last).dedup()
  if words.len() == 1 { emph(words.first()) } else { found.map(((gpu, word)) => [#emph(word) on the #name-of(gpu)]).join(", ") }
}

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
