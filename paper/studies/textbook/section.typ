#import "/displays.typ": *

#let own = n.with("textbook")
#let theirs(id) = claims.at("textbook-" + id).published
#let ours(id) = e("textbook-" + id)

= A textbook's counts

#part[The claim] _Programming Massively Parallel Processors_ improves a reduction in steps, and argues for each step by counting #cite-as("pmpp").
Its simple kernel scatters the working threads, and keeps its tree in global memory. Its convergent kernel keeps those threads together. Two more kernels move the tree to shared memory, and _coarsen_ it by giving each thread more elements.

#part[Our test] We write the four kernels, and read the GPU's counters for one block on the book's input of 256 elements. We also time them on $2^25$ integers. We have the book's counts second-hand, from a reader's notes.

#part[What we measured] #holds(("textbook-simple-requests", "textbook-convergent-requests", "textbook-shared-requests"))[The counts of memory requests are exact.
  The simple kernel makes #ours("simple-requests"), the convergent one #ours("convergent-requests"), and the one in shared memory #ours("shared-requests").]
#holds("textbook-active-lanes", fails("textbook-lane-slots")[One count differs. A warp occupies 32 _lane slots_ in each step in which any of its lanes adds. The published count for the simple kernel is #theirs("lane-slots") slots, and ours is #ours("lane-slots").])
#holds("textbook-steps-are-gains")[Each kernel is faster than the one before it, and the last is #own("total-gain") times as fast as the first] (@textbook-times).

#plot("textbook", "times", holds("textbook-steps-are-gains")[Each of them is a gain. The convergent kernel is #own("convergent-gain") times as fast as the simple one.])

#part[Why] A count follows from the program and the width of a warp, and neither has changed. The one difference seems to be a slip, in the book or in the notes. The block has four warps, and all of them add in the first six steps.
The published count is what five such steps would give. Some of the convergent kernel's gain in time may come from dropping a modulo (#see("modulo")).
