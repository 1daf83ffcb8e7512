#import "../displays.typ": *

= Related work

#part[Reductions and finishes] CUB #cite-as("cub") reduces anything above one tile in two launches, or in one with atomics if the bits need not
repeat. Its scan, after Merrill and Garland's decoupled look-back, passes a value between blocks with no fence by packing it with a status into
one word. Our seal does that for a value that fills the word, and our early ticket removes any need for blocks to start in order.
Zhang and others #cite-as("zhang") measure CUDA's ways to synchronise, with reduction as their example. Several authors have rerun Harris's ladder
#cite-as("liu") #cite-as("bbuf") #cite-as("r100001"). We add the controls that separate its causes, and the source's scale.

#part[Sums that repeat] ReproBLAS #cite-as("reproblas") cuts each number at fixed exponents and keeps the top few bins, which makes a sum independent of
its order but not exact. CUB's `gpu_to_gpu` mode is of that kind. Neal's superaccumulators #cite-as("xsum") are exact, on a CPU.
ExBLAS #cite-as("exblas") summed doubles exactly on a GPU before us, with superaccumulators in shared memory. Ours is such an accumulator too. For
floats it is small enough to spread over a warp's lanes. H. He and colleagues #cite-as("batch-invariance") trace varying results in language models to reductions whose order follows the batch's
size, and ask for the invariance that our rows have.

#part[Segments] Baxter #cite-as("moderngpu") and Merrill and Garland #cite-as("merge-spmv") divide uneven segments into equal shares of work, and mend the
segments that cross a share in a later pass. We divide the work likewise, but cut a long segment from its own start, so that its bits do not depend on where it lies.

#part[Measuring] Luo and others #cite-as("luo") measure Hopper's units by microbenchmark, and Volkov #cite-as("volkov") models the hiding of latency; our model is
simpler, and serves only to split a ratio into causes. Mytkowicz and others #cite-as("mytkowicz") show that details of a set-up can reverse a conclusion, and
advise randomising it, as our processes do with addresses and order. NVBench #cite-as("nvbench") also times with a cold L2, and is our outside check.
