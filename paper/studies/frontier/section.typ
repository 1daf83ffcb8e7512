#import "/displays.typ": *

#let own = n.with("frontier")
#let found = number.with("frontier")

= A reduction that is faster than CUB

#part[The goal] The ladder ends at a kernel that is far from the best of today. CUB #cite-as("cub") is the library that most programs use, so we tried to beat it. Our target was 1.18 times CUB's speed for
float sums, as a geometric mean over sizes from 4 KiB to 4 GiB, and we hoped for 1.30. We set those figures after building a prototype, so they are not blind predictions.

#part[The design] Each thread loads 16 bytes at a time, and the numbers of threads and blocks come from a table by size. The main difference from CUB is how the blocks' sums are combined. CUB launches a second kernel for that.
Our library does it within the first launch, and without a fence.

Each block increments a counter _as it starts_, and not when it ends. The block that gets the last count therefore knows that all the others have started, so it can safely wait for their sums.
Each sum is stored together with a check word, which is computed from the sum. The waiting block reads the pair until the two agree, so it needs no fence to know that the sum has arrived. That block then clears the pair for the next call. The sums are added in a fixed order, so the result has the same bits on every run. #see("finish") argues that this is correct.
A small input runs as one _cluster_ of blocks instead, which pass their sums through shared memory. A block there may exit while its sum is still on the way to another block. That has passed all our tests, but we found no promise of it in NVIDIA's documents.

#part[Our test] We time CUB with its temporary storage allocated beforehand. We also time the fastest kernel that we could write that only reads the input. We call that the _read floor_, since no reduction can be much faster.

#part[What we measured] #holds("tuned-beats-cub", check: 0)[Our float sum is on average #e("tuned-beats-cub") times as fast as CUB #gpus.at(first).setup.cub.at("toolkit", default: "")] (@frontier-speedup).
#below(effect("tuned-beats-cub"), 1.3)[That misses our hope of 1.30. There is little room left, since the read floor itself averages #own("floor-over-cub") times CUB's speed.]
The lead is greatest at middle sizes, where it reaches #own("best-over-cub"). On the smallest inputs CUB also needs only one launch, and the two can be level. #below(found("largest-over-cub"), 1.05)[At the largest size the lead is only #own("largest-over-cub").]
#holds("tuned-beats-cub-for-all-types")[Other types and operations gain about as much: on a smaller set of sizes, none averages less than #e("tuned-beats-cub-for-all-types").]

The lead depends on what is compared. The newest CUB, version #gpus.at(first).setup.cub.at("newest", default: "unknown"), has a mode that uses atomic additions, whose bits vary from run to run. If we take CUB's fastest mode at each size, we are #own("over-fastest-mode") times as fast.
#above(found("back-to-back"), 1.3)[For many calls in a row, we are #own("back-to-back") times as fast as CUB #gpus.at(first).setup.cub.at("toolkit", default: "") in its default mode.]
#below(found("graph"), 1.25)[Inside a CUDA graph, where launches are cheaper, we are #own("graph") times as fast.]

#plot("frontier", "speedup", holds("tuned-beats-cub", check: 0)[Our library leads most at middle sizes, where CUB takes two launches. At large sizes, the memory's bandwidth limits every kernel alike.])

#part[Why] We took our ideas away one at a time, at sizes from 1 to 16 MiB. #above(found("cost-of-two-launches"), 1.2)[With a second launch, our own kernel takes #own("cost-of-two-launches") times as long. So the single launch is most of the lead.]
With one launch and the fence of NVIDIA's sample, our kernel takes #own("cost-of-fence") times as long. Incrementing the counter early matters least: with the increment at the end, it takes #own("cost-of-late-ticket") times as long.
On smaller inputs the cluster matters too. Without it, the kernel takes up to #own("cost-of-no-cluster") times as long.
#if "exact_sum" in studies [The library has other reductions too, among them a sum that is rounded only once. #see("beyond") gives their speed.]
