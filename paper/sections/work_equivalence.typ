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
#model("work_32x12", "operations"), and that 3 terms would make it equal (@work_equivalence-lanes).

#lanes("work_equivalence", ((0, 0), (0, 1)))[One round of each kernel, with a row for each term. The work is the filled area.]

#part[Experiment] The asker named no card, and an answer gives compute capability 1.2 or 1.3. The branches counted on one SM are those of 26 warps,
which is its share of 780 one-warp blocks if there are 30 SMs. We presume a GT200.
We run all three kernels on 30 SMs, on the whole card, and at grids that fill it. Their output is checked against a closed form.

The asker's instruction counts show which loop his card ran. They come to 7.02 and 15.03 instructions a round for each warp, which is one for each
term and three for the loop. We write that _minimal_ loop in inline PTX, with an integer multiply-add for each term, and it decides the claims.
#holds("minimal-loop-is-the-askers")[It runs #e("minimal-loop-is-the-askers") and #e("minimal-loop-is-the-askers", check: 1) instructions a round.]
We added it after timing two longer forms, which follow his source and his PTX listing. After timing it, we added two more with the same counts.

#part[Result] #holds-at-scale("unequal-work-slower")[On 30 SMs the 4-term kernel takes #s("unequal-work-slower") times as long as the 32-thread kernel,]
which grades the published figure as #grade("unequal-work-slower"). #holds("unequal-work-more-instructions")[It runs #e("unequal-work-more-instructions") times the
  instructions, as the asker's did.] #holds-at-scale("fix-equalises-time")[The 3-term kernel takes #s("fix-equalises-time") times as long, which is just within our 10% of equal.]
#fails(("unequal-work-slower", "fix-equalises-time"))[On the whole card both claims are contradicted: the two ratios are
  #e("unequal-work-slower") and #e("fix-equalises-time")] (@work_equivalence-sms).
#above(number("work_equivalence", "gap-filled"), 1.03)[With 42,240 blocks, enough to fill the card, they are #own("gap-filled") and #own("fix-filled").]

#plot("work_equivalence", "sms", fails("unequal-work-slower", holds-at-scale("unequal-work-slower")[Longer on 30 SMs in every form of the loop,
  but by how much depends on the instruction that a term is.]))

#figure(
  ruled((
    ("the loop", "whole gap", "from unequal work", "from more warps"),
    ("minimal, counting instructions", s("unequal-work-more-instructions"), own("instructions-from-unequal-work"), own("instructions-from-more-warps")),
    ("minimal, integer multiply-adds", s("unequal-work-slower"), own("gap-from-unequal-work"), own("gap-from-more-warps")),
    ..(
      ("float", "minimal, float multiply-adds"), ("mixed", "minimal, integer multiply-adds, adds and shifts"),
      ("running", "the asker's PTX listing"), ("plain", "the asker's source"),
    ).map(((form, name)) => (name, own(form + "-gap"), own(form + "-gap-from-unequal-work"), own(form + "-fix"))),
  )),
  caption: [The gap on 30 SMs as the product of two parts. Unequal work is 4 terms over 3, both with 128 threads. More warps is 128 threads
    with 3 terms over 32 threads with 12, which is the proposed fix. All rows but the first are ratios of times.],
) <work-split>

#part[Cause] @work-split splits the gap in two. The answer saw only the unequal work. But four times as many warps also run the loop's own three
instructions, and in the counts that is the larger part. Whether it costs time depends on the card. Hopper's integer multiplier takes a warp's instruction
every other cycle, which leaves free slots for the loop. #holds("multiplier-hides-the-loop")[Float multiply-adds leave none. With them the gap is #own("float-gap"), and
  the proposed fix still leaves #own("float-fix").] We infer that the asker's card, which issued all these instructions at one rate, behaved like the float form.

On the whole card the 32-thread kernel is the slower one. #below(cell("work_equivalence", "models", "work_32x12", "occupancy (%)"), 13)[With 780
  one-warp blocks the occupancy is #model("work_32x12", "occupancy (%)")%, too low to hide the latency of
  arithmetic] (@work_equivalence-models-table). #holds("occupancy-not-needed")[A quarter is enough: capped
  there, a full grid takes #e("occupancy-not-needed") times its uncapped time.]
#holds("half-occupancy-suffices", holds-at-scale("half-occupancy-suffices")[With wide loads, half is enough for
  memory too (#e("half-occupancy-suffices"), and #s("half-occupancy-suffices") at scale).])
#holds("block-launch-negligible")[Starting the blocks is #e("block-launch-negligible") of the time.]
#holds("fewer-larger-blocks", fails-at-scale("fewer-larger-blocks")[The same threads in a quarter as many blocks gain
  #e("fewer-larger-blocks") on the whole card, and nothing at scale (#s("fewer-larger-blocks")).])
#holds(("branches-follow-warps", "loop-does-not-diverge"))[The branches are the loop's,
  #e("branches-follow-warps", check: 1) a warp, and none diverges.] #fails("last-line-diverges")[Nor does the guarded store,] so the
#asked(metric: "divergent branches") divergent branches reported probably came from elsewhere.
#holds("rare-divergence-is-free", holds-at-scale("rare-divergence-is-free")[They would not matter: a loop that diverges once
  a block takes #e("rare-divergence-is-free") times as long as one that does not.])

#let per-us(kernel) = {
  let of(metric) = published(source: "qa-work", kernel: kernel, metric: metric).first().value
  span(derived(of("store requests") / of("time"), digits: 0))
}
The question's way of keeping its loop alive was to store only when the thread index is −1.
#fails("guard-keeps-work")[That no longer works. The compiler keeps the loop but moves it under the
  branch, and a warp runs #e("guard-keeps-work") instructions in all.] #fails("phantom-stores")[Nor does a
  store that no thread executes count as a request, even when every warp issues it.] Nor may it have counted on the asker's card: the published
requests follow the run time and not the warps, at #per-us("work_32x12") and #per-us("work_128x4") a microsecond.
