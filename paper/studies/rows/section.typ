#import "/displays.typ": *

= The rows of a matrix

The results of language models can vary because a row's sum depends on how many other rows are in the batch #cite-as("batch-invariance"). Our library divides a row among threads by its length alone, so its bits do not depend on the batch.

#holds("rows-beat-the-better-peer")[Over 28 shapes, our row sums are #e("rows-beat-the-better-peer") times as fast as the faster of CUB and PyTorch] (@rows-large). Our target was 1.10.
At 256 MiB they take on average #n("rows", "over-floor") times as long as the read floor.
#above(number("rows", "worst-over-floor"), 1.1)[We had hoped to stay within 1.10 of the floor at every length, but the worst length takes #n("rows", "worst-over-floor") times as long.]
The floor writes nothing, whereas rows of four elements write a quarter of what they read.

#plot("rows", "large", holds("rows-beat-the-better-peer")[Ours stay near the read floor at most lengths. Each of the other libraries is slow at some lengths.])
