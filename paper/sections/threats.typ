#import "../displays.typ": *

#let hopper = gpus.values().all(gpu => gpu.architecture == 90)

= Limits

#part[Hardware] #if hopper [
  #("The only card measured is", "Both measured cards are").at(
    gpus.len() - 1,
    default: "All measured cards are",
  ) Hopper, so the text does not show how a verdict varies between architectures.
] else [The text is about the cards of @cards alone.] The sources' own cards (a G80, a K20c, a Tegra X2, a V100, a
Turing card and an early Tesla-class one) were not available. A share of our card gives only their number of SMs. What we say of the rest is a prediction, which does not separate
a change of hardware from a change of compiler.

#part[Fidelity] Our kernels follow descriptions. Some sources omit the type or the block size, three have no
known address, and Harris's figures come from transcriptions. NVIDIA's binaries give an outside check of the
ladder, and NVBench and two public benchmarks give one of our CUB baseline (@outside). NVBench also times our library.

#part[Statistics] Each run is of one physical card on one day. At large
sizes two cards of a model can differ by as much as our lead over CUB. Intervals do not cover that, and are not
corrected for multiple comparisons. The worst of many
noisy points looks worse than it is. Counters are taken once. Times of a few microseconds
include the cost of the events, which pulls their ratios towards 1.

#part[Our own interest] We wrote and tuned the kernel that wins. Its shapes were searched on Hopper cards,
between the headline's sizes, and its code was revised after earlier runs of the same study; CUB is as shipped, and is far more general. A mean over sizes weights 4 KiB
as it does 4 GiB, and most of the lead is a few microseconds a call. Our floor is the best that we found, not a
proven bound.

#part[The compiler] All figures are for one compiler. Testing showed it to schedule one of our kernels wrongly: a register was cleared, overwritten
under a predicate and read too soon, so integer dot products were wrong. The library now avoids that form, and a test looks for it in the machine
code, but no argument about the source covers a fault of that kind.
