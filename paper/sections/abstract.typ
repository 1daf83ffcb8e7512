#import "../displays.typ": *

#let theirs = claims.values().filter(claim => claim.source in data.references)
// At the source's scale where it has one, and on the cards that measured the claim.
#let fairest(claim) = {
  let found = if claim.source_card == none { claim.on } else { claim.scaled }
  found.values().map(own => own.verdict).filter(word => word != "not measured").dedup()
}
#let everywhere(word) = theirs.filter(claim => fairest(claim) == (word,)).len()
#let scaled-on = gpus.keys().filter(gpu => theirs.any(claim => {
  claim.scaled.at(gpu, default: (value: none)).value != none
}))
#let on-fewer = theirs.filter(claim => {
  claim.on.values().filter(own => own.verdict != "not measured").len() < gpus.len()
})
#let cards = if gpus.len() > 3 [#gpus.len() GPUs] else {
  gpus.values().map(gpu => [an NVIDIA #gpu.name]).join(", ", last: " and ")
}

#v(0.6em)
#pad(x: 0.45in)[
  *Abstract.* GPU programmers learn parallel reduction from slides, samples and forum answers that were
  measured on older cards. We restate #theirs.len() of their claims as thresholds and test each with a
  controlled ablation on #cards#if on-fewer != () [ (#on-fewer.len() of them not on every card)]. Where a source names its card, we also run on as many SMs as that card had#if scaled-on.len() == 1 and gpus.len() > 1 [ (on the #gpus.at(scaled-on.first()).name only)].
  There, or else on the whole card, #everywhere("holds") claims hold, #everywhere("contradicted") are contradicted
  and #(theirs.len() - everywhere("holds") - everywhere("contradicted")) undecided.
  #fails("ladder-total", fails-at-scale("ladder-total")[The well-known ladder of optimisations, worth
    #p(source: "harris", kernel: "reduce6", field: "published_speedup") times on its own card, is worth
    #e("ladder-total") on a whole card of today and #s("ladder-total") on 16 of its SMs.])
  #within(cause("ladder-total", "predicted_on_card"), 24, 36)[A model with nothing fitted to these kernels predicts
    #span(cause("ladder-total", "predicted_on_card")) for the original card.]
  #holds("modulo-costs", fails("packing-helps")[Its first step pays because it drops a modulo, not
    because it packs the working threads.])
  #holds("tuned-beats-cub", check: 0)[We end the ladder with a single-launch reduction that averages
    #e("tuned-beats-cub") times the speed of CUB on cold float sums from 4 KiB to 4 GiB]
  (#n("frontier", "over-fastest-mode") times its fastest mode at each size), where a kernel that only reads
  the input averages #n("frontier", "floor-over-cub"). One command rebuilds this paper from the stored
  runs, or repeats the studies on another card.
]

= Introduction

Summing an array is the first parallel algorithm that most CUDA programmers optimise. The usual guide
is still Harris's slides of 2007 #cite-as("harris") and the sample programs that grew from them
#cite-as("samples"). Around these has grown a body of questions and answers: which half of a change
made it faster #cite-as("qa-modulo"), whether a thread may return before a barrier
#cite-as("qa-return"), why more threads took longer #cite-as("qa-work"), why one launch beat two
#cite-as("forum-fence"), and why small blocks won #cite-as("forum-block"). The answers name causes,
but few of them isolate one, and the hardware has changed under all of them.

We give each claim one deciding comparison between kernels that differ in one idea, and ask a counter
or the disassembly to confirm the cause. @verdicts lists every verdict. The sections that follow take
the sources in turn, account for the gaps with a model, build the fastest reduction that we could, and then ask four smaller
questions of our own. A verdict is about the card that we measured. It does not say that a source was
wrong on its own hardware.
