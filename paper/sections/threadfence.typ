#import "../displays.typ": *

#let own = n.with("threadfence")
#let tegra = published.with(source: "forum-fence", device: "Tegra X2")
#let ms(kernel) = 4 * calc.pow(2, 25) / tegra(kernel: kernel).first().value / 1e6

= A fence or a second launch

#part[Claim] `threadfence` is `reduce6` in one launch (@threadfence-listing). Each block stores its sum, fences and takes a
ticket, and the last one adds the partial sums. It was
#span(tegra(kernel: "threadfence", field: "published_speedup")) times as fast on a Tegra X2, and the two
differed by about #p(source: "forum-fence", device: "Tesla V100")% on a V100 #cite-as("forum-fence").

#code(pair("threadfence", 0).sides.last().lines.slice(1).map(line => (" ", line.map(array.first).join(default: ""))), [`threadfence`. The library's finish (@finish) needs neither fence.], "threadfence")

#part[Experiment] The poster compared two of NVIDIA's samples. In CUDA 8.0 to 10.2, the `reduction` sample cleared its whole input with `cudaMemset` after its
first pass, while its timer ran #cite-as("old-sample"). `threadFenceReduction` did not, and later versions of `reduction` do not. The post's options and output date it to that period.
So we run the published setting ($2^25$ floats, 128 threads, 64 blocks, _sample_) with the memset and without. We then sweep size and grid without it, and
add the other ways to finish: atomics, a grid-wide barrier, and a second launch of one block, which is plain, in a graph, or dependent.

#part[Result] #holds("memset-makes-the-gap")[On the Tegra's 2 SMs, two launches with the memset take #s("fence-twice-as-fast") times as long as one launch.
  Without the memset they take #own("gap-without-memset") times as long] (@threadfence-memset). The Tegra's figure is graded #grade("fence-twice-as-fast").
On the V100’s 80 SMs the ratio is #s("fence-twenty-percent") with the memset, which is graded #grade("fence-twenty-percent").

Cold, the fence saves from #own("least-cold-saving-us") to #own("most-cold-saving-us") µs over the
sizes, where a second empty launch costs #own("cold-launch-us"). That the saving is constant within 10%
#tally("fence-saves-a-launch"). It is small beside a long reduction's scatter.
#holds("fence-crossover", holds-at-scale("fence-crossover")[With many blocks the fence loses. It falls behind `reduce6`
  at #own("crossover-blocks") blocks, and at 131,072 takes #e("fence-crossover") times as long, or #s("fence-crossover") on 2 SMs])
(@threadfence-grids). #holds("fence-costs-each-block")[Against a second launch of one block it falls behind at
  #own("crossover-with-two-launches"), and ends at #e("fence-costs-each-block") on the whole card: that is the extra work in each block.]
On a small input, cold, the gains over a plain second launch are
#own("graph-gain") for a graph, #own("dependent-gain") for a dependent launch, #own("grid-sync-gain") for
the grid barrier and #own("atomic-gain") for atomics.

#plot("threadfence", "memset", holds("memset-makes-the-gap")[Nearly all of it. The first pair of bars is the published setting. The others are on the whole card,
  with 64 blocks of 128 threads (latency-bound) and with 512 blocks of 512 (bandwidth-bound).])

#plot("threadfence", "grids", holds("fence-crossover")[With few blocks the finish hardly shows. Atomics then lead, and with the most blocks
  relaunching in parallel, as `reduce6` does, beats every other.])

#part[Cause] The memset writes as many bytes as the sum reads. #holds("memset-gap-follows-bandwidth")[Where the read reaches #own("wide-share-of-peak") of the pin
  bandwidth, the ratio is #own("wide-gap") with the memset and #own("wide-gap-without-memset") without. Where it is bound by latency and reaches only
  #own("narrow-share-of-peak"), the memset raises the ratio to only #e("fence-twice-as-fast").]

That much is measured, and the rest is inferred. The Tegra's extra #span(derived(ms("reduce6_memset") - ms("threadfence"))) ms would be a memset at
#span(derived(4 * calc.pow(2, 25) / 1e6 / (ms("reduce6_memset") - ms("threadfence")), digits: 0)) GB/s, on a board that read at #span(tegra(kernel: "threadfence")) GB/s.
The V100's poster gave neither his arguments nor his version of CUDA. If they were the first poster's, his read was bound by latency, and a small gap is what we would expect.

As for the fence itself, a simple model has the fence save #own("cold-saving-us") µs once and pay #own("ticket-ns") ns
a block, which puts the crossover at #own("modelled-crossover-blocks") blocks.
#above(number("threadfence", "crossover-blocks"), 2048)[The measured one comes later: the loss
  begins only at about one full card of blocks.] #above(number("threadfence", "serial-tail-share"), 0.5)[Nor is it mainly the
  fence. A second launch of one block, with no fence or ticket, suffers #own("serial-tail-share") of the
  same loss: the cost is 128 threads reading all the partial sums, one float at a time.] `reduce6` avoids that by launching #own("relaunches") times on this grid, not twice.
