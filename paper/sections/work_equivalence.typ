#import "../displays.typ": *

#let own = n.with("work_equivalence")
#let model = c.with("work_equivalence", "models")
#let asked = p.with(source: "qa-work", kernel: "work_32x12")
#let slowdown = published(source: "qa-work", kernel: "work_128x4", metric: "time", field: "published_speedup")

= More threads, same work

#part[Claim] An asker ran 780 blocks of a loop of 800 rounds, first as 32 threads with 12 terms a round
and then as 128 threads with 4. The second had four times the occupancy and took
#span(slowdown.map(one => derived(1 / one.value)).flatten()) times as long #cite-as("qa-work"). An answer
found that the work was unequal, #model("work_128x4", "operations") operations against
#model("work_32x12", "operations"), and that 3 terms would make it equal.

#part[Experiment] We run all three at the published grid, and at grids that fill the card. Their output
is checked against a closed form, so they provably do the work. Inline PTX pins each term, and the loop is not
unrolled, since the compiler would otherwise simplify it. We test two models of the time: the
answer's count of operations, and the count of instructions in the compiled loop, which includes the
loop's own overhead.

#part[Result] #fails(("unequal-work-slower", "fix-equalises-time"))[At 780 blocks neither claim holds.
  The 4-term kernel takes #e("unequal-work-slower") of the first one's time, and the 3-term kernel
  #e("fix-equalises-time").] #above(number("work_equivalence", "unequal-filled"), 1.03)[At 42240 blocks the
  published order returns, with #own("unequal-filled") and #own("fix-filled")] (@work_equivalence-grids).
Operations predict #own("unequal-by-operations") and 1, and instructions #own("unequal-by-instructions")
and #own("fix-by-instructions"). #within(number("work_equivalence", "fix-filled"), 1.1, 1.25)[Neither model
  fits both: equal arithmetic does not give equal time, but the extra instructions cost less than their
  number.]

#plot("work_equivalence", "grids", fails("unequal-work-slower", above(
  number("work_equivalence", "unequal-filled"),
  1.03,
)[The 128-thread kernels are slower only once the card is full.]))

#part[Cause] #below(cell("work_equivalence", "models", "work_32x12", "occupancy (%)"), 13)[With 780
  one-warp blocks the occupancy is #model("work_32x12", "occupancy (%)")%, too low to hide the latency of
  arithmetic] (@work_equivalence-models-table). #holds("occupancy-not-needed")[A quarter is enough: capped
  there, a full grid takes #e("occupancy-not-needed") times its uncapped time.]
#holds("block-launch-negligible")[Starting the blocks is #e("block-launch-negligible") of the time.]
#holds(("branches-follow-warps", "loop-does-not-diverge"))[The branches are the loop's,
  #e("branches-follow-warps", check: 1) a warp, and none diverges,] so the
#asked(metric: "divergent branches") divergent branches reported probably came from elsewhere.

The question's way of keeping its loop alive was to store only when the thread index is −1.
#fails("guard-keeps-work")[That no longer works. The compiler keeps the loop but moves it under the
  branch, and a warp runs #e("guard-keeps-work") instructions in all.] #fails("phantom-stores")[Nor does a
  store that no thread executes count as a request, even when every warp issues it.]

#counters("work_equivalence", "models")
