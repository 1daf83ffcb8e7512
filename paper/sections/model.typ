#import "../displays.typ": *

#let cards = data.model.values()
#let (slug, first) = data.model.pairs().first()
#let over(key) = each(data.model, own => own.at(key))
#let why(..arguments) = span(cause(..arguments))
#let missed(pattern) = first.missed.pairs().filter(((name, _)) => regex(pattern) in name).map(array.last).sum(default: 0)

= What is left of each ratio

#part[Model] We predict a launch as a fixed cost and the largest of five bounds: starting its blocks, issuing
its instructions to the busiest unit, shared-memory wavefronts, latency by Little's law #cite-as("volkov"), and
bandwidth. A memset adds its bytes at the measured rate of a memset. The card's constants come from microbenchmarks of their own (@limits), and a kernel's from its counters and
machine code. No constant is fitted to a case that is predicted, though we chose the form knowing the kernels' counters and times.

#part[Accuracy] The model covers #first.cases of the #first.of timed cases of teaching kernels, from
#first.studies studies#if cards.len() < gpus.len() [, and has constants only for the
  #data.model.keys().map(name-of).join(", ", last: " and the ")].
#below(over("median"), 10, above(over("near"), 90)[Its median error is #span(over("median"))%, and #span(over("near"))% of
  the cases are within a quarter]) (@model). Of its #missed(".") misses on the #name-of(slug),
#missed("threadfence|two_launches|atomic_finish|grid_sync") are other finishes than relaunching. The model has no
term for atomics, fences or a grid's barrier, and it takes a serial finish to load as the first phase does, from L2.
Most others have 512 or 1024 threads a block: two bounds are then close, and a few large blocks probably overlap them less
than the largest alone assumes. It also takes the loop of `reduce9`, the sample's last kernel, to have half the loads in flight that it has.

#figure(
  image("../figures/model.svg", width: 100%),
  caption: [_How well do the card's limits predict a time?_ #above(over("near"), 90)[Nine cases in ten lie in the band.] Each
    mark is a case, by the bound that the model names.],
  gap: 0.2em,
) <model>

#part[The published ratios] @causes splits each gap in three. _Scale_ is measured: the ratio on the source's number of
SMs over that on the whole card. _Hardware_ is a prediction: the model's ratio with the older card's documented
clock, rates, latencies and bandwidth, over its ratio for our share. It keeps today's machine code, and today's cycles for
whatever is not documented.

#let steps = range(1, 7).map(step => "ladder-step-" + str(step))
#let residuals = steps.map(id => cause(id, "unexplained")).flatten()
#let without-hardware = steps.map(id => {
  cause(id, "published").zip(cause(id, "scaled")).map(((theirs, ours)) => derived(theirs.value / ours.value))
}).flatten()
#let on-a-g80 = steps.map(id => modelled(id, 0, "ratio") + modelled(id, 1, "ratio")).flatten()
#within(on-a-g80, 0.66, 1.5)[For the G80 the model is good only to a factor of 1.5. Its times for the seven kernels are #extent(on-a-g80) of Harris's]#if steps.all(id => id in first.causes) [ (@g80)].
The ladder's total comes close to 30 only because errors cancel. The single steps leave unexplained factors of #extent(residuals).
#given(residuals != () and calc.max(..residuals.map(one => one.value)) >= calc.max(..without-hardware.map(one => one.value)), "the hardware factor narrows the steps' residuals")[The hardware factor does not narrow them: without it they are #extent(without-hardware).]
#within(cause("unequal-work-slower", "unexplained") + cause("early-return-faster", "unexplained") + cause("fence-twice-as-fast", "unexplained"), 0.8, 1.25)[The
  asker's slowdown, the early return and the Tegra's gap are each accounted for within a quarter.]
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
