#import "../displays.typ": *

= Conclusion

Many of the effects that the sources saw return on a share of a new card, and shrink or turn over on the whole of it. Several of the
causes that they gave do not survive an ablation. For a programmer today:

+ *Call a library.* #below(number("frontier", "largest-over-cub"), 1.05)[For gigabytes of floats, CUB is
    already at the memory's limit.] #above(number("frontier", "back-to-back"), 1.3)[For many reductions in a row, a
    single launch such as `tuned`'s averages #n("frontier", "back-to-back") times CUB's speed.] Inside a graph it averages #n("frontier", "graph").
+ *Fill the card, and give each thread many elements.* #holds(("grid-stride-flattens",
    "warp-finish-irrelevant-when-filled"))[Block size and the style of the tree then hardly matter.] #holds("sample-grid-is-stale")[Take the
  grid from the device's SM count, never from a sample.]
+ #holds(("one-narrow-load-starves", "bytes-in-flight-decide"))[*Keep at least 16 bytes in flight in each
    thread.*]
+ #holds("modulo-costs", fails("packing-helps")[*Look for divisions before divergence.* A short branch is
    predicated, and rearranging threads to avoid it can cost more than it saves.])
+ #holds("fence-crossover")[*Do not leave one small block to read thousands of partial sums one by one.*]
+ #holds("early-return-no-deadlock")[*A thread may return before a barrier,* but must not skip one and stay
    alive. PTX promises this; we tested it only on these cards.]
+ #fails("guard-keeps-work")[*Check a benchmark's output.* A store that never happens does not keep its work
    alive.] Read what lies between a timer's start and stop. State the cache's condition and the clock with every time.
