#import "../displays.typ": *

= Returning early

#part[Claim] In the halving loop, a thread with no work left may return instead of waiting at each
barrier. This was seen not to hang, and to gain
#p(source: "qa-return", kernel: "reduce4_early_return", setting: "n=2^25", field: "published_speedup")
times on a K20c at the largest size #cite-as("qa-return"). The reason offered is that retired warps skip
the loop's checks, so the gain should go if the returning threads are scattered.

#part[Experiment] The published pair ends with block barriers inside a branch, which is undefined. We
keep it as it was, and add a well-defined pair from `reduce3`, and a third pair whose working threads
are spread over all warps. The source gives neither type nor block size; we use integers and 256 threads.
For hangs we run a matrix of patterns, each in its own process. Every wait ends at a deadline, and a wait
that reaches it counts as a deadlock. Two patterns are meant to hang, to show that the detector fires.

#part[Result] #holds("early-return-no-deadlock")[Returning does not hang, whether whole warps or single
  lanes leave, and both controls do] (@early_return-deadlocks-table).
#holds("early-return-faster")[The published pair gains #e("early-return-faster") times at $2^25$
  elements] (@early_return-sizes), #n("early_return", "at-128") with 128 threads and
#n("early_return", "at-1024") with 1024. The well-defined pair, whose loop runs to the end, gains
#e("return-needs-locality", check: 1). #fails("return-needs-locality")[Scattering does not remove the
  gain: #e("return-needs-locality") remains.]

#plot("early_return", "sizes", holds("early-return-faster")[A little, at large sizes.])

#part[Cause] #holds("retired-warps-skip-checks")[The explanation stands: the waiting kernel runs
  #e("retired-warps-skip-checks") times the instructions of the returning one.]
#above(effect("return-needs-locality", check: 2), 1.03)[Locality does matter, and packed threads cut the
  instructions #e("return-needs-locality", check: 2) times as much as scattered ones.] But once fewer
threads work than there are warps, whole warps retire in any arrangement. The hazard is not the thread
that exits. It is the thread that skips a barrier and stays alive, or a shuffle that reads a lane which
has left.

#counters("early_return", "deadlocks", left: 3)
