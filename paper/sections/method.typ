#import "/displays.typ": *

#let twins = studies.values().map(study => study.noise.values()).flatten()
#let long = twins.filter(twin => float(twin.us.replace(",", "")) > 20)
#let noise = derived(100 * calc.max(0, ..long.map(twin => calc.abs(twin.value - 1))), digits: 2)
#let own = gpus.at(first)

= Method <method>

#part[Hardware] Unless we name another GPU, every measurement in the text is from an NVIDIA #own.name, which has #own.sm_count SMs#if own.peak_gb_per_s > 0 [ and a memory bandwidth of #calc.round(own.peak_gb_per_s) GB/s].
#if gpus.len() > 1 [@repeats compares it with #the-cards(other-featured).] We compiled with nvcc #own.setup.toolkit, and left the clocks as the driver sets them.
We wrote the kernels ourselves from the sources' descriptions. The exceptions are the calls of CUB, Thrust and PyTorch with which we compare.

#part[Checking] A kernel is timed only after it has given the exact answer on inputs whose sum does not depend on the order of the additions.
Such an input shows even one dropped element. The result of every timed call is checked again.

#part[Timing] A time covers a whole reduction, with all its launches. Unless we say otherwise, the time is _cold_: we first evict the input from the L2 cache, and
then time the call on the GPU with CUDA events. The host's cost of launching is left out. A study that is timed in another way says so.

#part[Statistics] A time can depend on where the buffers lie in memory, so we repeat each study in #own.setup.processes processes with different addresses. We take each ratio
within a process, and give a 95% confidence interval over the processes. Those intervals are the error bars in the figures, and most are smaller than the markers.
As a test of the noise, each study also times one case twice. #below(noise, 2)[Above 20 µs, the two times differ by at most #span(noise)%.] That is a test of only one case in each study. Shorter times and those from the host's clock are noisier.
#if counted() != () [The widest interval of a graded ratio spans #span(derived(100 * (calc.max(1, ..counted().map(claim => at-scale(claim, claim).at("width", default: none)).filter(width => width != none)) - 1), digits: 0))%.]

#part[The source's scale] An input that filled an old GPU can leave a new one idle. So if a source names its GPU, we measure twice: once on the whole of ours, and once on a
partition with as many SMs as theirs had, which we make with CUDA's green contexts. We call the second _the source's scale_. The driver may round the number of SMs up. Only the number of SMs changes. The memory, the clocks and the instructions stay those of today.

#part[Stages] A _stage_ then gives those SMs one more property of the old GPU, such as a single warp scheduler or a limit on bandwidth. The kernel's source stays the same, and the stage lies in its launch and its helpers.
We take each stage's strength from the old GPU's documents, and check with a counter or a time that it took effect. #see("stages-appendix") describes them, and lists the forms that we tried.

#part[Verdicts and grades] We restate each claim as a threshold on a ratio or a count. A gain must be at least 3%, and "the same" means within 10%. A claim _holds_ if its whole
interval is past the threshold, and is _contradicted_ if the whole interval falls short. Otherwise it is _inconclusive_.

A claim can hold with a far smaller gain than was published. So we also grade each published ratio, once at the source's scale and once after the stages. All sizes here are in logarithms.
The grade is _reproduced_ if our ratio lies in a band around the source's. The band reaches a quarter of the published effect to either side, but at least 3% and at most 10%.
The grade is _same direction_ if our effect has the same sign and at least a quarter of the size. It is _inconclusive_ if our interval is wider than the band and overlaps it. Anything else is _not reproduced_.

#part[What we changed after seeing results] Our first runs used only the whole GPU. We added the source's scale, and chose to grade at that scale, after we had seen them.
We also revised the tests of #sourced.filter(claim => claim.revised != "").len() of the sources' claims once their results were known, mostly to follow a source more closely or to add a control.
The sections below describe each test as it is now. @revisions lists every change, with the verdict before and after it.
