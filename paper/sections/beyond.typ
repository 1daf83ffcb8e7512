#import "../displays.typ": *

#let exact = n.with("exact_sum")

= Beyond the plain sum <beyond>

The library has other reductions than the sum of a whole array. The ratios in this appendix are geometric means of cold times, and are for floats unless we say otherwise. We fixed each target before we wrote the kernel, although the exact sum and the tensor calls had prototypes.

== An exact sum

`ExactSum` returns the true sum, rounded only once. Its bits are therefore the same for any order of addition and on any GPU. It rests on the fact that a double can hold the exact sum of 64 floats, as long as their exponents lie within a window of 24.
A warp adds up one such window at a time, and adds the result to a long integer that its lanes hold between them.

#holds("exact-beats-cub")[From 4 KiB to 4 GiB, it is #e("exact-beats-cub") times as fast as CUB's default sum, which is not exact] (@exact_sum-speedup). Our target was 1.05.
#below(effect("exact-beats-cub"), 1.15)[We had hoped for 1.15, and missed that.] At its worst size it has #exact("least-over-cub") times CUB's speed.
#below(number("exact_sum", "over-fastest-mode") + number("exact_sum", "graph"), 1.03)[It has #exact("over-fastest-mode") times the speed of CUB's fastest mode, and #exact("graph") times the speed of CUB's default inside a graph.]
Values that span twelve orders of magnitude need more windows, and take #exact("cost-of-twelve-decades") times as long.

CUB's `gpu_to_gpu` mode also repeats its bits on every GPU, but it is not exact. Like ReproBLAS #cite-as("reproblas"), it keeps only the leading parts of each number. Up to 1 GiB it takes #exact("over-card-to-card") times as long as our exact sum.
In CUB 3.5.0 it gives wrong sums once a thread has about 512 elements #cite-as("cub"), so we skip it beyond that size. Exact sums themselves are not new. Neal computes them on a CPU #cite-as("xsum"), and ExBLAS does so on a GPU #cite-as("exblas").

#plot("exact_sum", "speedup", holds("exact-beats-cub")[It is faster than CUB's default wherever that takes two launches, and level with it at the largest sizes.])

#if "rows" in studies [
  == The rows of a matrix

  The results of language models can vary because a row's sum depends on how many other rows are in the batch #cite-as("batch-invariance"). Our library divides a row among threads by its length alone, so its bits do not depend on the batch.

  #holds("rows-beat-the-better-peer")[Over 28 shapes, our row sums are #e("rows-beat-the-better-peer") times as fast as the faster of CUB and PyTorch] (@rows-large). Our target was 1.10.
  At 256 MiB they take on average #n("rows", "over-floor") times as long as the read floor.
  #above(number("rows", "worst-over-floor"), 1.1)[We had hoped to stay within 1.10 of the floor at every length, but the worst length takes #n("rows", "worst-over-floor") times as long.]
  The floor writes nothing, whereas rows of four elements write a quarter of what they read.

  #plot("rows", "large", holds("rows-beat-the-better-peer")[Ours stay near the read floor at most lengths. Each of the other libraries is slow at some lengths.])
]

#if "segments" in studies [
  == Segments of uneven length

  Like earlier work #cite-as("moderngpu") #cite-as("merge-spmv"), we give each block an equal part of the input. We time three mixes of lengths: uniform from 0 to 64, a power law, and one giant segment among small ones.

  CUB's fastest call for these is `ReduceByKey`. We make its keys beforehand, outside the time.
  #holds("segments-faster-than-cub")[Our library is on average #e("segments-beat-cub") times as fast, and #e("segments-faster-than-cub") times as fast on its worst mix.]
  #fails("segments-beat-cub")[That misses our target of 15.] We had set that target against CUB's call that takes offsets, which gives every segment a whole block and is far slower.
  When that call is told that no segment is longer than 64, we are #n("segments", "over-bounded") times as fast as it on the uniform mix. Our slowest mix takes #n("segments", "over-floor") times as long as the read floor.
]

#if "axes" in studies [
  #let found = number.with("axes")
  #let own = n.with("axes")
  #let far = outcomes("axes-near-the-floor").pairs().filter(((_, on)) => on.verdict == "contradicted")
  == Any axes of a tensor

  Real programs sum columns for a bias gradient, take variances for normalisation, and take logsumexp or argmax over a vocabulary. We time 20 such shapes, in floats and in bfloat16. We tuned our library on these same shapes.
  We compare with eager PyTorch, and with `torch.compile`, which tunes a kernel for each shape. We do not time its compiling.

  #holds("axes-beat-pytorch")[For each shape we take the faster of those two. Our library is on average #e("axes-beat-pytorch") times as fast as that. Our target was 1.25.]
  Against eager PyTorch alone, it is #own("over-eager") times as fast.
  #above(found("logsumexp-over-compiled"), 1.5)[The lead is uneven (@axes-over_compiled). For logsumexp, we are #own("logsumexp-over-compiled") times as fast as `torch.compile`.]
  #within(found("sums-over-compiled"), 1, 1.1)[For sums we are only #own("sums-over-compiled") times as fast.]
  #finding("inconclusive", "axes-never-far-behind")[On our worst shape, we have #e("axes-never-far-behind") times the speed of the faster PyTorch. Our target was 0.97, and the measurement is too close to it for a verdict.]

  On tensors of 64 MiB or more, a call takes on average #e("axes-near-the-floor") times as long as the read floor. Our target was at most 1.12.
  #for (gpu, on) in far [On the #short-name(gpu) the ratio is #on.text, which misses that target. ]
  #if "axes" in gpus.at(first).edited [We have edited these kernels since, and have not yet repeated the study.]

  #plot("axes", "over_compiled", within(effect("axes-never-far-behind"), 0.95, 1)[The library is much faster on some shapes, and a little faster on most of the others. At worst it is slightly slower.])
]

#if "argmax" in studies [
  == Argmax and the dot product

  These use the same single launch as the sum. #holds("arg-beats-cub")[From 4 KiB to 256 MiB, `ArgMax` is #e("arg-beats-cub") times as fast as CUB's.] Our target was 1.25.
  The dot product is #n("argmax", "dot-over-cub") times as fast as CUB, when CUB gets the faster of scalar and `float4` loads at each size.
]
