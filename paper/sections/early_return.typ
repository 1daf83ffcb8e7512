#import "../displays.typ": *

= Returning early

#part[Claim] In the halving loop, a thread with no work left may return instead of waiting at each
barrier. This was seen not to hang, and to gain
#p(source: "qa-return", kernel: "reduce4_early_return", setting: "n=2^25", field: "published_speedup")
times on a K20c at the largest size #cite-as("qa-return"). The reason offered is that retired warps skip
the loop's checks, and another answer warns that the gain may go if the returning threads are scattered. The first advises against it,
for fear of deadlock on other cards.

#part[Experiment] The published pair ends with block barriers inside a branch, which is undefined. We
keep it as it was, and add a well-defined pair from `reduce3`, and a third pair whose working threads
are spread over all warps. The source gives neither type nor block size; we use integers and 256 threads.
For hangs we run a matrix of patterns, each in its own process. Every wait ends at a deadline, and a wait
that reaches it counts as a deadlock. Two patterns are meant to hang, to show that the detector fires.

#difference("early_return", 0)[This is the well-defined pair.]

#lanes("early_return", ((0, 1), (1, 1)))[Packed threads retire whole warps from the second step. Scattered ones keep every warp alive until the last two.]

#part[Result] #holds("early-return-no-deadlock")[On these Hopper cards returning does not hang, whether whole warps or single
  lanes leave, and both controls do] (@early_return-deadlocks-table).
#holds("early-return-faster", holds-at-scale("early-return-faster")[At $2^25$ elements the published pair gains
  #s("early-return-faster") times at the K20c's scale and #e("early-return-faster") on the whole card]) (@early_return-sms);
there it gains #n("early_return", "at-128") with 128 threads and #n("early_return", "at-1024") with 1024. The published figure is thus #grade("early-return-faster"), but by
kernels whose behaviour is undefined. The well-defined pair, whose loop runs to the end, gains #n("early_return", "packed-gain").
#holds("return-needs-locality", holds-at-scale("return-needs-locality")[Scattering leaves
  #n("early_return", "scattered-gain"). The packed gain is #e("return-needs-locality") times the scattered one, and
  #s("return-needs-locality") at scale.])

#plot("early_return", "sms", holds-at-scale("early-return-faster")[Hardly. It stays below the K20c's.])

#part[Cause] #holds("retired-warps-skip-checks")[The explanation stands: the waiting kernel runs
  #e("retired-warps-skip-checks") times the instructions of the returning one.]
#holds("return-needs-locality", check: 1)[Packed threads (@early_return-lanes) cut the
  instructions #e("return-needs-locality", check: 1) times as much as scattered ones.] But once fewer
threads work than there are warps, whole warps retire in any arrangement. The hazard is not the thread
that exits. It is the thread that skips a barrier and stays alive, or a shuffle that reads a lane which
has left.
