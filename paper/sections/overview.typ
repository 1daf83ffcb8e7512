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
  Revising our tests changed verdicts in both directions: #gained.len() claims came to hold, and #lost.len() stopped holding.

  The sizes of the gains are another matter. @reproduction sets each published ratio beside ours. With the kernels unchanged, only #graded("reproduced") of the #graded() published ratios of times are reproduced.
  #other-grades
  #if with-stages != () [After the stages, #graded("reproduced", staged: true) are reproduced (#see("stages-appendix")).]
  #if graded(timed: false) > 0 [The sources also give #graded(timed: false) counts of instructions, lanes and memory requests. Those depend far less on the GPU, and #graded("reproduced", timed: false) of them are reproduced.]
  These totals are only a summary, since several ratios come from one source and are not independent. They leave out counts that we wrote a loop to match, and a second GPU of one source.
  The next sections take the sources in turn, and look for the cause of each result.

  #figure(
    image("../figures/reproduction.svg", width: 100%),
    caption: [_Which published ratios come back?_ The first grade at the right is of the unchanged kernels. It is that of the round dot, or of the diamond where a row has none.
      The grade after an arrow is that of the square. The ratios are of times, unless the label names a count.],
    gap: 0.2em, placement: auto,
  ) <reproduction>
]
