#import "../displays.typ": *

= Beyond the plain sum

Little is left to gain in a plain sum. What users ask of libraries is elsewhere: bits that depend on neither the
card nor the batch, an index, and a sum for each row. Figures here are geometric means of cold `f32` times.
Each target was fixed before these kernels were written, though after a prototype of the exact sum.

#part[An exact sum] `ExactSum` returns the true sum rounded once, so its bits are the same for any order, grid and card.
Floats from 24 consecutive exponents span 47 bits, so a double's 53 hold the exact sum of 64 of them. A warp takes
one such window at a time from its registers, and adds the result to an integer of seven limbs that its lanes hold between them.
#holds("exact-beats-cub")[From 4 KiB to 4 GiB it averages #e("exact-beats-cub") times the speed of CUB's inexact default, and
  #e("exact-beats-cub", check: 1) times the newest CUB's] (@exact_sum-speedup). Our target was 1.05.
#below(effect("exact-beats-cub"), 1.15)[Our aim of 1.15 is missed,] and at the worst size it has
#n("exact_sum", "least-over-cub") of CUB's speed. It takes #n("exact_sum", "cost-of-exactness") times as long as `tuned`, and data that
span twelve decades take #n("exact_sum", "cost-of-twelve-decades") times as long again at 256 MiB. Its lead depends on CUB's second launch.
#below(number("exact_sum", "over-fastest-mode") + number("exact_sum", "graph"), 1.03)[It has #n("exact_sum", "over-fastest-mode") of the speed of CUB's fastest mode at each size, and
  #n("exact_sum", "graph") of the speed of CUB's default inside a graph.]

CUB's `gpu_to_gpu` mode repeats its bits on every card but is not exact. It takes #n("exact_sum", "over-card-to-card") times as long as ours, up to 1 GiB.
In CUB 3.5.0 it gives wrong sums once a thread has about 512 elements, because its kernel does not renormalise after a thread's last addition #cite-as("cub").
That size depends on the card, and we skip the mode beyond it.

#plot("exact_sum", "speedup", holds("exact-beats-cub")[Faster than its default wherever that takes two launches, and level at the largest sizes.])

#if "rows" in studies [
  #part[Rows] How a row is divided among lanes follows from its length alone, so its bits do not depend on the batch.
  #holds("rows-beat-the-better-peer")[Over 28 shapes, row sums average #e("rows-beat-the-better-peer") times the speed of
    the better of CUB and PyTorch at each,] where the target was 1.10 (@rows-large). At 256 MiB they average
  #n("rows", "over-floor") times the floor's time. #above(number("rows", "worst-over-floor"), 1.1)[Our aim of 1.10 at every length is missed:
    the worst is #n("rows", "worst-over-floor").] The floor writes nothing, and rows of four write a quarter of what they read.

  #plot("rows", "large", holds("rows-beat-the-better-peer")[Little longer than reading them, at any length. The peers are slow on short rows.])
]

#if "segments" in studies [
  #part[Segments] We give each block an equal span of the input. We time three mixes of lengths: uniform from 0 to 64, a power law, and one giant among small ones.
  CUB's fastest call for these is `ReduceByKey`, for which we make the keys beforehand, outside the time.
  #holds("segments-faster-than-cub")[We are faster on every mix: #e("segments-beat-cub") times as fast on average, and #e("segments-faster-than-cub") at worst.]
  #fails("segments-beat-cub")[Our target of 15 is missed.] We had set it against CUB's call by offsets, which gives every segment a whole block and is far slower.
  When that call is told that no segment is longer than 64, we are #n("segments", "over-bounded") times as fast as it on the uniform mix.
  Our slowest mix takes #n("segments", "over-floor") times the floor's time, and our aim was 1.5.
]

#if "argmax" in studies [
  #part[An index, and a second array] These share the sum's single launch. #holds("arg-beats-cub")[From 4 KiB to 256 MiB `ArgMax`
    averages #e("arg-beats-cub") times CUB's speed and `ArgMin` #e("arg-beats-cub", check: 2),] where the target was 1.25 and the aim 1.35.
  The dot product averages #n("argmax", "dot-over-cub") times the speed of CUB, which gets the faster of a scalar and a `float4` transform at each size.
]
