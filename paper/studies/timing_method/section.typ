#import "/displays.typ": *

= The method of timing

Published times seldom say what the cache held, or which clock was read. We time the same kernels in four ways (@timing_method-methods).

#holds("warm-cache-flatters")[An input that fills a quarter of the L2 cache is summed #e("warm-cache-flatters") times as fast if it is still in the cache.]
#holds("writing-eviction-penalises")[Some harnesses evict the cache by writing to a buffer. That makes a sum of 64 MiB take #e("writing-eviction-penalises") times as long,] presumably because it has to write those lines back.
#holds("host-clock-inflates")[With the input in the cache, a host clock makes a sum of 64 KiB appear to take #e("host-clock-inflates") times as long as CUDA events do.]
#finding(("holds", "inconclusive"), "method-keeps-ranking")[No method puts CUB clearly ahead of our library at any of these sizes. At worst, ours has #e("method-keeps-ranking") times its speed.]

#plot("timing_method", "methods", holds(("warm-cache-flatters", "host-clock-inflates"))[The method changes the time by more than most steps of the ladder do, until the input is far larger than the cache.])
