#import "/displays.typ": *

#let count(word, scaled) = tested.filter(claim => {
  word == if scaled { at-scale(claim, claim) } else { claim.on.at(first) }.verdict
}).len()

#let held(test, claim) = at-scale(test, claim).verdict == "holds"
#let revised = tested.filter(claim => first in claim.before.on)
#let gained = revised.filter(claim => held(claim, claim) and not held(claim.before, claim))
#let lost = revised.filter(claim => held(claim.before, claim) and not held(claim, claim))

#if graded() > 0 [
  = Which published results come back?

  At the sources' scales, #count("holds", true) of their #tested.len() claims hold, #count("contradicted", true) are contradicted and #count("inconclusive", true) are inconclusive.
  On the whole GPU, #count("holds", false) hold and #count("contradicted", false) are contradicted. So most of the advice still points the right way.
  Revising our tests changed verdicts in both directions: #gained.len() claims came to hold, and #lost.len() no longer hold.

  The sizes of the gains are another matter. @reproduction sets each published ratio beside ours. Only #graded("reproduced") of the #graded() published ratios of times are reproduced.
  #if undecided != () [Another #graded("same direction") have the same direction, and #missed.len() are not reproduced. For #if undecided == missed [all] else [#undecided.len()] of that last group, our measurement is too noisy to confirm or contradict the source.]
  #if graded(timed: false) > 0 [The sources also give #graded(timed: false) counts of instructions, lanes and memory requests. Those depend far less on the GPU, and #graded("reproduced", timed: false) of them are reproduced.]
  These totals are only a summary, since several ratios come from one source and are not independent. They include the comparisons whose faults we point out below.
  The next sections take the sources in turn, and look for the cause of each result.

  #figure(
    image("../figures/reproduction.svg", width: 100%),
    caption: [_Which published ratios come back?_ Those that are marked "reproduced" at the right. We grade the round dot, which is our ratio on as many SMs as the source had.
      Where a row has none, we grade the diamond. The ratios are of times, unless the label names a count.],
    gap: 0.2em, placement: auto,
  ) <reproduction>
]
