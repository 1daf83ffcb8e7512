#import "/displays.typ": *

#let exact = n.with("exact_sum")

= An exact sum

`ExactSum` returns the true sum, rounded only once. Its bits are therefore the same for any order of addition and on any GPU. It rests on the fact that a double can hold the exact sum of 64 floats, as long as their exponents lie within a window of 24.
A warp adds up one such window at a time, and adds the result to a long integer that its lanes hold between them.

#holds("exact-beats-cub")[From 4 KiB to 4 GiB, it is #e("exact-beats-cub") times as fast as CUB's default sum, which is not exact] (@exact_sum-speedup). Our target was 1.05.
#below(effect("exact-beats-cub"), 1.15)[We had hoped for 1.15, and missed that.] At its worst size it has #exact("least-over-cub") times CUB's speed.
#below(number("exact_sum", "over-fastest-mode") + number("exact_sum", "graph"), 1.03)[It has #exact("over-fastest-mode") times the speed of CUB's fastest mode, and #exact("graph") times the speed of CUB's default inside a graph.]
Values that span twelve orders of magnitude need more windows, and take #exact("cost-of-twelve-decades") times as long.

CUB's `gpu_to_gpu` mode also repeats its bits on every GPU, but it is not exact. Like ReproBLAS #cite-as("reproblas"), it keeps only the leading parts of each number. Up to 1 GiB it takes #exact("over-card-to-card") times as long as our exact sum.
In CUB 3.5.0 it gives wrong sums once a thread has about 512 elements #cite-as("cub"), so we skip it beyond that size. Exact sums themselves are not new. Neal computes them on a CPU #cite-as("xsum"), and ExBLAS does so on a GPU #cite-as("exblas").

#plot("exact_sum", "speedup", holds("exact-beats-cub")[It is faster than CUB's default wherever that takes two launches, and level with it at the largest sizes.])
