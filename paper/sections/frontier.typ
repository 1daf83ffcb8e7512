#import "../displays.typ": *

#let own = n.with("frontier")
#let found = number.with("frontier")

= A reduction faster than CUB

#part[Claim] The ladder should end in something worth using. We set ourselves 1.18 times CUB's speed for
float sums, as a geometric mean from 4 KiB to 4 GiB, and 1.12 for each other type and operation. No case
was to fall under 0.97, and from 1 GiB the time was to be within 1.5% of only reading the input. Our further
aims were 1.30 for both means, 1.00 and 0.5%. These were set after a prototype had met the first, so they
are targets and not blind predictions.

#part[Design] `tuned` is a header-only library for sums, minima and maxima of integers and floats of every width. It takes one
launch, with 16-byte loads and a shape chosen from a table by size. Small inputs get one block, and the next
sizes one thread-block cluster, joined through distributed shared memory. Beyond that a block takes its
ticket _as it starts_, so the atomic's latency hides behind the loads. The holder of the last ticket knows
that all the others have started, and so may wait for them without assuming that any block is resident.
Each partial sum is stored with a seal that shows it has arrived, so no fence is needed (@finish). A large grid
forms groups, and each early group joins the last as one more member, so only one joining of blocks follows the last load.
Loads past the first 128 MiB are marked evict-first, to keep them from displacing the partial sums in L2. The
order of additions follows the element's index, and the bits do not depend on the array's address.

#part[Experiment] `cub` is `DeviceReduce` with its storage allocated beforehand. `read_floor` is the fastest
kernel we found that only reads; from 1 GiB we time two shapes of it and judge by the faster. The library's
shapes were searched in an earlier, separate run.

#part[Result] #holds("tuned-beats-cub", check: 0)[For float sums `tuned` averages #e("tuned-beats-cub") times the
  toolkit's CUB] and #e("tuned-beats-cub", check: 1) times the newest (@frontier-speedup). The claim, that both
intervals clear 1.18, #tally("tuned-beats-cub").
#below(effect("tuned-beats-cub"), 1.3)[The mean is short of our aim, which leaves little room: the floor itself
  averages #own("floor-over-cub").] The lead peaks at #own("best-over-cub"), and is
#own("largest-over-cub") at the largest size, where `tuned` reads at #own("peak-share") of the pin
bandwidth. The mean is #own("warm") warm (#own("least-warm") at the worst size) and #own("sample") under _sample_.
#above(found("back-to-back"), 1.3)[For many calls in a row it rises to #own("back-to-back"), because the host's cost of each launch then sets the time of a short call.]
#below(found("graph"), 1.25)[A graph makes launches cheaper, and there the mean is #own("graph"), and #own("least-graph") at the worst size]
(@frontier-protocols). Over CUB's non-repeatable atomic mode it is #own("over-atomic"), and
#own("least-over-atomic") at the worst size. If CUB's fastest mode is chosen for each size, the mean is #own("over-fastest-mode"). #holds("tuned-beats-cub-for-all-types")[The worst type and operation
  averages #e("tuned-beats-cub-for-all-types")] (@frontier-types). At odd sizes and addresses, which the search
never saw, the mean is #own("unsearched"). Those stop at 400 MB, so it is not the same mix. The worst cold case of all is #e("tuned-never-slower") against the
toolkit's CUB and #e("tuned-never-slower", check: 1) against the newest. The claim that both intervals clear 0.97 #tally("tuned-never-slower"). From 1 GiB the slowest type is #own("percent-over-floor")% above the floor, and
#own("percent-over-floor-largest")% at the largest size. The claim of 1.5% #tally("tuned-reaches-the-floor").
#above(found("percent-over-floor"), 0.5)[Our aim of 0.5% is missed.]

#plot("frontier", "speedup", holds("tuned-beats-cub", check: 0)[Most at middle sizes, where CUB takes two launches.
  At large sizes the memory bus limits every kernel alike.])

#plot("frontier", "protocols", above(found("warm") + found("sample") + found("graph") + found("back-to-back"), 1.12)[Yes. It is largest for calls in a row, and smaller inside a graph. Thrust, which allocates and
  synchronises, is timed only by the host's clock.])

#plot("frontier", "types", holds("tuned-beats-cub-for-all-types")[Yes. These are sums, with the same widened
  result from both.])

#part[Cause] We take away one idea at a time (@frontier-ideas). #above(found("cost-of-two-launches"), 1.2)[The
  single launch is most of the gain from 1 to 16 MiB: there a second one multiplies the time by
  #own("cost-of-two-launches").] The usual fenced ticket costs #own("cost-of-fence"), and an unfenced ticket
taken after the loads #own("cost-of-late-ticket"). #above(found("cost-of-bulk"), 1.03)[Our one kernel with bulk asynchronous copies took
  #own("cost-of-bulk") times as long as plain loads at those sizes, and #own("cost-of-bulk-large") at 64 MiB.] The same shape with no cluster costs up to #own("cost-of-no-cluster"), and one shape for all sizes
  #own("cost-of-one-shape"). #below(found("cost-of-packing"), 1)[Packing the sum and the arrival count into one
  atomic takes #own("cost-of-packing") of the time,] but only integers whose sum leaves room in the word can
do it repeatably, and the library does not. At 4 MiB, #own("finish-us") µs over the floor remains, which is
the joining of threads and blocks. #above(found("cost-of-no-marks-us"), 1)[Without the evict-first marks the largest size takes
  #own("cost-of-no-marks-us") µs longer.] #above(found("cost-of-all-marks-us"), 1)[Marking the input's start as well
  costs #own("cost-of-all-marks-us") µs on a warm gigabyte.]

#plot("frontier", "ideas", above(found("cost-of-two-launches"), 1.2)[Up to 16 MiB, mostly from the finish: with a second launch
  the same loads are little faster than CUB. At 64 MiB the lead survives one.])
