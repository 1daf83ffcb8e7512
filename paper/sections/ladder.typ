#import "../displays.typ": *

#let samples = literature(source: "samples").filter(row => row.ours.value != none)
#let gaps = samples.filter(row => row.device in row.card).map(row => {
  100 * calc.abs(row.ours.value / row.published.value - 1)
})
#let gap = derived(calc.max(0, ..gaps), digits: 1)

= The ladder

#part[Claim] Harris improves a shared-memory tree in six steps, each a gain, for a total of
#p(source: "harris", kernel: "reduce6", field: "published_speedup") times on a G80 #cite-as("harris").
He packs the working threads together (`reduce1`), addresses sequentially (`reduce2`), adds during the
load (`reduce3`), finishes the last warp without barriers (`reduce4`), unrolls the tree (`reduce5`), and
gives each thread many elements (`reduce6`).

#part[Experiment] We run all seven, and the samples' later kernels, at his setting: $2^22$ integers and
128 threads. Our last warp uses shuffles, since his relied on lockstep execution. `reduce6` runs both at
the sample's cap of 64 blocks and at a grid that fills the card. #if gaps != () {
  below(gap, 10)[Our kernels stand for NVIDIA's: timed the same way on the same model of card, they are
    within #span(gap)% of the samples' own binaries (@outside).]
}

#part[Result] #holds(("ladder-step-1", "ladder-step-2", "ladder-step-3"))[The first three steps still
  pay, by #e("ladder-step-1"), #e("ladder-step-2") and #e("ladder-step-3") times.]
#below(effect("ladder-step-4") + effect("ladder-step-5"), 1.1)[The next two give only
  #e("ladder-step-4") and #e("ladder-step-5"),] near our threshold of 3%: the fourth
#tally("ladder-step-4"), and the fifth #tally("ladder-step-5").
#fails(("ladder-step-6", "ladder-total"))[The last, at 64 blocks, runs at #e("ladder-step-6") of the
  speed of the one before, and leaves the whole ladder at #e("ladder-total") of where it began]
(@ladder-steps). #above(number("ladder", "step-6-filled"), 1.03)[With a full grid that step gains
  #n("ladder", "step-6-filled") times,] and the ladder is worth #n("ladder", "total-filled"), or
#n("ladder", "total-filled-large") at $2^25$ elements.

#plot("ladder", "steps", fails("ladder-total")[Far less than on the G80. An empty kernel on the same
  grid bounds the first six: `reduce0` to `reduce2` have 32768 blocks, the next three 16384.])

#part[Cause] #below(number("ladder", "occupancy-at-64"), 25)[Sixty-four blocks occupy
  #n("ladder", "occupancy-at-64")% of the warp slots, too few to keep loads in flight.]
The fourth and fifth steps do remove instructions (@ladder-counters-table), but instructions are no
longer the limit. #above(number("ladder", "block-start-share"), 0.4)[Merely starting `reduce5`'s blocks, in an empty
  kernel, takes #n("ladder", "block-start-share") of its time.]

#counters("ladder", "counters")
