#import "../displays.typ": *

#let own = n.with("block_size")

= Block size

#part[Claim] An in-place tree in global memory ran faster with smaller blocks. An answer explained this
by averaging the working threads over the steps and multiplying by the blocks resident on an SM: smaller
blocks have fewer idle steps #cite-as("forum-block").

#part[Experiment] We recompute the answer's table for Turing, evaluate the model with our card's limits,
and time blocks of 32 to 1024 threads on $2^25$ integers. Two variants move the tree to shared memory, and
put a grid-stride loop in front of it.

#part[Result] #holds(("smaller-blocks-faster", "active-threads-predict-time"))[The answer holds up. From
  1024 threads to 128 the gain is #e("smaller-blocks-faster"), where the model gives #own("modelled-gain"),
  and each size between is within 10% of it] (@block_size-model-table).
#holds("shared-beats-global")[Shared memory gains #e("shared-beats-global").]
#holds("grid-stride-flattens")[The grid-stride loop gains #own("strided-gain") and removes the sensitivity]
(@block_size-blocks).

#plot("block_size", "blocks", holds("smaller-blocks-faster", above(number("block_size", "floor-share-32"), 0.8)[Yes,
  until the time meets that of an empty kernel on the same grid.]))

#part[Cause] Occupancy is nearly constant from 64 threads up, while a larger block adds steps that all its
warps must sit through. #above(number("block_size", "floor-share-32"), 0.8)[The model's reasoning stops at
  the smallest blocks. At 32 threads an empty kernel takes #own("floor-share-32") of the time, so any
  agreement there is chance.]

#counters("block_size", "model")
