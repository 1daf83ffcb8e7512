#import "/displays.typ": *

#let DECIDED = ("holds", "contradicted")
#let verdict-on(claim, gpu) = claim.on.at(gpu, default: (verdict: "not measured")).verdict
// If a source measured two GPUs, we have a claim for each, in the same words. Those count once here.
#let judged = claims.pairs().filter(((_, claim)) => not claim.observation).dedup(key: ((_, claim)) => claim.says)
#let on-all = judged.filter(((_, claim)) => data.featured.all(gpu => verdict-on(claim, gpu) != "not measured"))
#let verdicts-of(claim) = data.featured.map(verdict-on.with(claim)).dedup()
#let differing = on-all.filter(((_, claim)) => verdicts-of(claim).len() > 1)
#let opposed = differing.filter(((_, claim)) => DECIDED.all(word => word in verdicts-of(claim)))
#let regraded = counted().filter(claim => {
  let words = data.featured.map(gpu => claim.reproduction.at(gpu, default: none))
  claim.amended.len() == 0 and none not in words and words.dedup().len() > 1
})

#let row(study) = {
  let own = study.lesson.headline
  let claim = study.claims.at(own.claim)
  let with(..states) = own.cause.on.pairs().filter(((_, state)) => state in states.pos()).map(array.first)
  // A second GPU that has not measured the cause casts no doubt on it. Its column shows that.
  let doubts = if with("supports", "inferred") == () { own.cause.on.keys() } else { with("differs", "absent", "undecided") }
  let on(scale, gpu) = {
    let found = claim.at(scale).at(gpu, default: (text: "")).text
    if found == "" [–] else { found }
  }
  (
    given(doubts == (), own.claim + ": its cause on " + doubts.join(", "))[#study.title: #own.ratio],
    if claim.published == "" [–] else { claim.published },
    ..data.featured.map(on.with("scaled")),
    ..data.featured.map(on.with("on")),
  )
}
#let headed = studies.values().filter(study => study.lesson.headline != none)

= Do the results repeat? <repeats>

#if other-featured == () [
  We have measured only one GPU, so we cannot say how the results vary between GPUs.
] else [
  We also measured #the-cards(other-featured). @headlines sets the main ratios side by side, and @cards in the appendix describes the GPUs.
  #for gpu in other-featured.filter(gpu => gpus.at(gpu).edited.len() > 0) [
    #let edited = gpus.at(gpu).edited.keys()
    We have edited the kernels of #edited.len() of the #studies.len() studies since the #short-name(gpu)’s run, so a difference there may be due to the code.
  ]

  Here we count our own claims as well as the sources', and take their verdicts on the whole GPU. The verdicts agree for #(on-all.len() - differing.len()) of the #on-all.len() claims that were measured on every GPU.
  #if differing.len() > opposed.len() [For #(differing.len() - opposed.len()), one GPU's verdict is inconclusive and another's is not.]
  #if opposed == () [No claim holds on one GPU and is contradicted on another.] else [
    For #opposed.len(), the verdicts are opposite:
    #list(..opposed.map(((id, claim)) => {
      let study = studies.values().find(study => id in study.claims)
      let on(gpu) = [#as-verb(verdict-on(claim, gpu)) on the #short-name(gpu)]
      [_#study.title._ “#claim.says” This #data.featured.map(on).join(", ", last: " and ").]
    }))
  ]

  #if regraded == () [Every published ratio that had the same test on every GPU gets the same grade.] else [
    The grade differs between the GPUs for #regraded.len() of the #graded() published ratios.
    In @reproduction, they are the rows #regraded.map(claim => [“#claim.label”]).join(", ", last: " and ").
    #reproduced-on-others
  ]
]

#figure(
  ruled(
    (
      (
        "ratio of times", "published",
        ..data.featured.map(gpu => short-name(gpu) + ", source's scale"), ..data.featured.map(gpu => short-name(gpu) + ", whole"),
      ),
      ..headed.map(row),
    ),
    columns: (1fr, auto, ..(0.62in,) * 2 * data.featured.len()),
  ),
  caption: [The main ratios, as they were published and as we measured them on each GPU. A dash marks a figure that was not published or not measured.],
) <headlines>
