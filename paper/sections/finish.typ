#import "../displays.typ": *

== Why the finish is correct <finish>

The usual ticket must order two locations, the partial sum and the count, and so needs fences. Ours relies on no order between
locations (@finish-listing). We argue from the PTX memory model #cite-as("ptx") #cite-as("lustig"), which covers sm_70 and later.
Every access to the workspace is a relaxed operation at GPU scope on an aligned 64-bit word; the model treats a 16-byte access as two
such, in no order. All accesses to one word are thus morally strong, and there is no data race. Let the workspace start at zero, and let calls that share it be ordered and each run to its end.

#excerpt("frontier", 1, [The finish. `found` is the ticket that the block took as it started. `send` stores a value $v$ as the
  pair $(v, v xor S)$ for a constant $S != 0$; `receive` polls until a pair's words differ by $S$, and zeroes them.], "finish")

+ *There is one collector.* Atomic additions to one word are totally ordered, and each reads its predecessor. So exactly one block of a
  group draws the last ticket, and every other member has by then started.
+ *A value that is accepted is right.* Each word is read whole. By causality it is neither an earlier call's value nor the collector's own later
  zeroing, so it is the old 0 or the new word. Of the four pairs, $(0, 0)$
  fails the test, $(v, 0)$ passes only if $v = S$, and $(0, v xor S)$ only if $v = 0$. In both the first word is $v$.
+ *No wait is circular.* Every block stores its slot before any wait. An early group's collector waits only for the slots of blocks that have
  started, and then stores its total. The collector of the last group (group 0 in the listing) waits only for such slots and for those totals.
+ *The workspace ends at zero.* A store that the collector has read precedes its zeroing in causality order, and hence in coherence
  order. A store that it has not read is of 0. It zeroes the counter after the last addition, which is its own. A kernel's end synchronises with the start of the next in its stream, so the next call finds zeros.
+ *The bits repeat.* Values are joined by their block's index, whichever block collects them.

Progress needs two things that the axioms do not give. A block that has started must go on, which CUDA's execution model promises
#cite-as("execution-model") and which every GPU in one survey did #cite-as("sorensen"). And a relaxed store must reach a polling load in the end. If it has
not after about a minute, the kernel traps. For a workspace that was never zeroed the guarantee is only probable: uniformly random words pass for a
ticket about once in $2^52$. The result may then be wrong or unwritten, with no error. $S$ and the step in which tickets count were drawn at random,
so that other programs' constants do not resemble them. The cluster's finish uses `st.async`, whose completion is a release that the
receiver's wait acquires. It assumes that a sender may exit with its store in flight, which we found neither granted nor plainly forbidden. We have not checked any of this by machine.
