#import "/markdown.typ": *

We compare with the CUB that comes with the CUDA toolkit, in its default mode.
One call of our float sum is #e("tuned-beats-cub") times as fast, as a geometric mean over sizes from 4 KiB to 4 GiB.
It is #n("frontier", "back-to-back") times as fast for many calls in a row, and #n("frontier", "graph") times inside a CUDA graph.
The newest CUB also has a mode that uses atomic additions. If we take the fastest version and mode of CUB at each size, ours is #n("frontier", "over-fastest-mode") times as fast.
#explanation("frontier")
At the largest size, memory limits both, and the lead is only #n("frontier", "largest-over-cub").
#if "frontier" in gpus.at(first).edited [We have edited the library since these figures were measured.]
