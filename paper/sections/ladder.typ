#import "../displays.typ": *

#let samples = literature(source: "samples").filter(row => row.ours.value != none)
#let gaps = samples.filter(row => row.same_card).map(row => {
  100 * calc.abs(row.ours.value / row.published.value - 1)
})
#let gap = derived(calc.max(0, ..gaps), digits: 1)

= The ladder

#part[Claim] Harris improves a shared-memory tree in six steps, each a gain, for a total of
#p(source: "harris", kernel: "reduce6", field: "published_speedup") times on a G80 #cite-as("harris").
He packs the working threads together (`reduce1`), addresses sequentially (`reduce2`), adds during the
load (`reduce3`), finishes the last warp without barriers (`reduce4`), unrolls the tree (`reduce5`), and
gives each thread many elements (`reduce6`). @ladder-listing is the first step, and @ladder-lanes shows what the others do to a block.

#difference("ladder", 0)[`share` stores each thread's element in shared memory, and waits for the block.]

#lanes("ladder", ((0, 0), (0, 1), (1, 1), (3, 1)))[Which of a block's 128 lanes work at each step. `reduce1` packs them, but takes as many turns
  at shared memory as `reduce0`, through bank conflicts. `reduce2` has none, and `reduce4` leaves the last steps to one warp.]

#part[Experiment] We run all seven, and the samples' later kernels, at his setting: $2^22$ integers and
128 threads. Our last warp uses shuffles, since his relied on lockstep execution. `reduce6` is judged on a grid
that fills the card, as he meant it to, and also run at the sample's cap of 64 blocks. #if gaps != () {
  below(gap, 10)[Our kernels stand for NVIDIA's: timed the same way on the same model of card, they are
    within #span(gap)% of the samples' own binaries (@outside).]
}

#let steps = range(1, 7).map(step => "ladder-step-" + str(step))
#part[Result] #holds-at-scale(steps)[On 16 SMs, as many as a G80 had, every step is a gain:
  #steps.map(s).join(", ", last: " and ") times.] #fails-at-scale("ladder-total")[Together they are worth
  #s("ladder-total"), not 30] (@ladder-steps). That grades the published total as #grade("ladder-total"). #fails("ladder-total")[On the whole card they are worth #e("ladder-total"),] or
#n("ladder", "total-filled-large") at $2^25$ elements.
#below(effect("ladder-step-4") + effect("ladder-step-5"), 1.1)[At Harris's size the fourth and fifth give it only
  #e("ladder-step-4") and #e("ladder-step-5"):] the fourth #tally("ladder-step-4"), and the fifth
#tally("ladder-step-5"). @ladder-cards sets the steps beside other authors'.
#holds("sample-grid-is-stale")[The sample's default of 64 blocks is stale. It is #e("sample-grid-is-stale") times as
  slow as a full grid, and leaves the ladder at #n("ladder", "total-at-64") of where it began.]

#plot("ladder", "steps", fails-at-scale("ladder-total")[Less than published. On the whole card the fourth and fifth
  steps are flat; on 16 SMs the fourth returns. A share has today's bandwidth, L2, clocks and instructions.])

#plot("ladder", "cards", [Ours are at Harris's setting. Italics are other authors' own kernels and settings
  #cite-as("harris") #cite-as("liu") #cite-as("bbuf") #cite-as("r100001"), so only the ratios compare, and the setting
  matters. #above(number("ladder", "step-4-at-256") + number("ladder", "step-4-at-512"), 1.15)[With the later authors' larger
    blocks and inputs, `reduce4` gains #n("ladder", "step-4-at-256") (256 threads) and #n("ladder", "step-4-at-512") (512) on our whole card too.]])

#let bound(index, name, body) = given(modelled("ladder-total", index, "bound").dedup() == (name,), "the model's bound is not " + name, body)
#part[Cause] Harris's input is too small for a whole card of today. #bound(0, "issue")[Our model finds `reduce0` bound by issuing instructions.]
#bound(1, "launch")[For `reduce6`, it finds that the fixed cost of the launches is more than any other bound.]
#below(number("ladder", "room"), 30)[So there is no room for 30 times. A kernel that read at the pins' bandwidth and cost
  nothing to start would be only #n("ladder", "room") times as fast as `reduce0`.]
The two flat steps have another cause. They do remove instructions (@ladder-counters-table), but these small blocks already finish about
as fast as the card can start them. #above(number("ladder", "block-start-share"), 0.4)[Starting
  `reduce5`’s blocks in an empty kernel takes #n("ladder", "block-start-share") of its time.]
#below(number("ladder", "occupancy-at-64"), 25)[Sixty-four blocks occupy #n("ladder", "occupancy-at-64")% of the
  warp slots, too few to keep loads in flight.]
