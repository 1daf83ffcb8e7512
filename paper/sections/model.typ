#import "/displays.typ": *

#let cards = data.model.values()
#let (slug, first) = data.model.pairs().first()
#let over(key) = each(data.model, own => own.at(key))
#let why(..arguments) = span(cause(..arguments))
#let missed(pattern) = first.missed.pairs().filter(((name, _)) => regex(pattern) in name).map(array.last).sum(default: 0)

= A model of the time <model-appendix>

#part[The model] We predict the time of a launch as a fixed cost plus the largest of five bounds. They are the time to start its blocks, to issue its instructions, to use shared memory,
to wait for its loads #cite-as("volkov"), and to move its bytes. A memset adds its own bytes at the measured rate of a memset.

The GPU's constants come from separate microbenchmarks (@limits), and a kernel's come from its counters and its machine code. We fit no constant to a case that we predict. But we did choose the form of the model after we had seen those cases.

#part[Its accuracy] The model covers #first.cases of the #first.of timed cases of our teaching kernels.
#below(over("median"), 10, above(over("near"), 90)[Its median error is #span(over("median"))%, and #span(over("near"))% of its predictions are within a quarter of the measured time]) (@model).

It misses #missed(".") cases by more than that. Of those, #missed("threadfence|two_launches|atomic_finish|grid_sync") combine their blocks with atomics, fences, a barrier over the grid or one serial block, for which the model has no term.
Most of the others have blocks of 512 or 1024 threads. Two bounds are then close to each other, and probably overlap less than the model assumes.

#figure(
  image("../figures/model.svg", width: 100%),
  caption: [_How well do the card's limits predict a time?_ #above(over("near"), 90)[Nine cases in ten lie in the band.] Each
    mark is a case, by the bound that the model names.],
  gap: 0.2em,
) <model>

#part[The published ratios] @causes splits the gap between our ratio and a published one into three factors. The factor for _scale_ is measured. It is our ratio on the source's number of SMs, over our ratio on the whole GPU.
The factor for _hardware_ is a prediction. For that, we give the model the older GPU's documented clock, rates, latencies and bandwidth, and keep today's machine code. The third factor is whatever is left.

#let steps = range(1, 7).map(step => "ladder-step-" + str(step))
#let residuals = steps.map(id => cause(id, "unexplained")).flatten()
#let without-hardware = steps.map(id => {
  cause(id, "published").zip(cause(id, "scaled")).map(((theirs, ours)) => derived(theirs.value / ours.value))
}).flatten()
#let on-a-g80 = steps.map(id => modelled(id, 0, "ratio") + modelled(id, 1, "ratio")).flatten()
#within(on-a-g80, 0.66, 1.5)[For the G80 the model is good only to a factor of 1.5. Its times for the seven kernels are #extent(on-a-g80) times Harris's]#if steps.all(id => id in first.causes) [ (@g80)].
Its total for the ladder comes close to 30 only because those errors cancel. The single steps leave unexplained factors of #extent(residuals).
#given(residuals != () and calc.max(..residuals.map(one => one.value)) >= calc.max(..without-hardware.map(one => one.value)), "the hardware factor narrows the steps' residuals")[The factor for hardware does not improve the fit. Without it, the unexplained factors are #extent(without-hardware).]
#within(cause("unequal-work-slower", "unexplained") + cause("early-return-faster", "unexplained") + cause("fence-twice-as-fast", "unexplained"), 1 / 1.3, 1.3)[The
  ratios for more threads, for returning early and for the fence are each explained to within a factor of 1.3.]
#within(cause("fence-twice-as-fast", "predicted_scaled"), 1.6, 2)[With the memset, the model gives #why("fence-twice-as-fast", "predicted_scaled") for our 2 SMs, where we measure #s("fence-twice-as-fast").]

#if steps.all(id => id in first.causes) [
  #let rungs = steps.map(id => first.causes.at(id).cases).flatten().dedup(key: case => case.kernel)
  #figure(
    ruled((
      ([], ..rungs.map(case => raw(case.kernel))),
      ("the model, for a G80 (µs)", ..rungs.map(case => case.predicted_us.text)),
      ("Harris (µs)", ..rungs.map(case => case.published_us.text)),
      ("the model over Harris", ..rungs.map(case => case.ratio.text)),
    )),
    caption: [The model's times for the ladder on its original card.],
  ) <g80>
]

#let COLUMNS = ("whole_card", "by_scale", "by_hardware", "unexplained", "published", "scaled", "predicted_on_card")
#figure(
  ruled(
    (
      ("claim", "source's card", "whole card", "× scale", "× hardware", "× unexplained", "= published", "at scale", "predicted there"),
      ..first.causes.pairs().map(((id, row)) => (id, row.card, ..COLUMNS.map(key => row.at(key).text))),
    ),
    left: 2,
  ),
  caption: [From our ratio to the published one. The three factors start from our measured ratio. The last column is the model alone, for the source's card. (#name-of(slug))],
) <causes>
