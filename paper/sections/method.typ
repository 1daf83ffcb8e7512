#import "/displays.typ": *

#let twins = studies.values().map(study => study.noise.values()).flatten()
#let long = twins.filter(twin => float(twin.us.replace(",", "")) > 20)
#let noise = derived(100 * calc.max(0, ..long.map(twin => calc.abs(twin.value - 1))), digits: 2)
#let own = gpus.at(first)

= Method <method>

#part[Hardware] Unless we name another GPU, every measurement in the text is from an NVIDIA #own.name, which has #own.sm_count SMs#if own.peak_gb_per_s > 0 [ and a memory bandwidth of #calc.round(own.peak_gb_per_s) GB/s].
#if gpus.len() > 1 [@repeats compares it with #the-cards(data.featured.slice(1)).] We compiled with nvcc #own.setup.toolkit, and left the clocks as the driver sets them.
We wrote the kernels ourselves from the sources' descriptions. The exceptions are the calls of CUB, Thrust and PyTorch with which we compare.

#part[Checking] A kernel is timed only after it has given the exact answer on inputs whose sum does not depend on the order of the additions.
Such an input shows even one dropped element. The result of every timed call is checked again.

#part[Timing] A time covers a whole reduction, with all its launches. Unless we say otherwise, the time is _cold_: we first evict the input from the L2 cache, and
then time the call on the GPU with CUDA events. The host's cost of launching is left out. A study that is timed in another way says so.

#part[Statistics] A time can depend on where the buffers lie in memory, so we repeat each study in #own.setup.processes processes with different addresses. We take each ratio
within a process, and give a 95% confidence interval over the processes. Those intervals are the error bars in the figures, and most are smaller than the markers.
As a test of the noise, each study also times one case twice. #below(noise, 2)[Above 20 µs, the two times differ by at most #span(noise)%.] Shorter times are noisier, as their error bars show.

#part[The source's scale] An input that filled an old GPU can leave a new one idle. So if a source names its GPU, we measure twice: once on the whole of ours, and once on a
partition with as many SMs as theirs had, which we make with CUDA's green contexts. We call the second _the source's scale_. The driver may round the number of SMs up. Only the number of SMs changes. The memory, the clocks and the instructions stay those of today.

#part[Verdicts and grades] We restate each claim as a threshold on a ratio or a count. A gain must be at least 3%, and "the same" means within 10%. A claim _holds_ if its whole
interval is past the threshold, and is _contradicted_ if the whole interval falls short. Otherwise it is _inconclusive_.

A claim can hold with a far smaller gain than was published. So we also grade each published number, at the source's scale. A kernel _wins_ if it is at least 3% faster.
The grade is _reproduced_ if our number is within 10% of the source's, and the source's winner, if it had one, wins here too.
The grade is _same direction_ if that kernel wins, but our number is more than 10% off. Anything else is _not reproduced_.
A grade uses only our estimate, and ignores its interval.

#part[What we changed after seeing results] Our first runs used only the whole GPU. We added the source's scale, and chose to grade at that scale, after we had seen them.
We also revised the tests of #sourced.filter(claim => claim.revised != "").len() of the sources' claims once their results were known, mostly to follow a source more closely or to add a control.
The sections below mention the main changes, and @revisions gives every verdict before and after.
