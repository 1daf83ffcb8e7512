#import "../displays.typ": *

#let twins = studies.values().map(study => study.noise.values()).flatten()
#let long = twins.filter(twin => float(twin.us.replace(",", "")) > 20)
#let noise = derived(100 * calc.max(0, ..long.map(twin => calc.abs(twin.value - 1))), digits: 2)

= Method

#part[Set-up] @cards gives the hardware. Kernels were compiled with nvcc #setup(own => own.toolkit).
The baseline is CUB #setup(own => own.cub.at("toolkit", default: "")), which ships with it#{
  let newest = setup(own => own.cub.at("newest", default: ""))
  if newest not in ("", none) [, and CUB #newest]
}. Clocks were left as the driver sets them. All kernels but CUB's and Thrust's are our own, written
from the sources' descriptions.

#figure(
  ruled((
    ("card", "target", "SMs", "L2 (MiB)", "pin bandwidth (GB/s)", "driver", "cases"),
    ..gpus.values().map(gpu => (
      gpu.name, [sm\_#gpu.architecture], [#gpu.sm_count], [#calc.round(gpu.l2_bytes / 1048576, digits: 1)],
      [#calc.round(gpu.peak_gb_per_s)], gpu.setup.driver, [#gpu.cases],
    )),
  )),
  caption: [The cards measured.#if data.others.len() > 0 [ The text is about these; @other-cards has #data.others.len() more.]],
) <cards>

#part[Check, then time] Each case must first give the exact answer on seeded inputs whose sum does not depend on
the order of the additions, which catches one dropped element. It must also match a wider reference on its own input.
Every timed sample is checked again. A wrong case gets no time. A time covers a whole reduction:
every launch, and any zeroing that the next call needs.

#part[Protocols] Under _cold_, the default, we evict L2 by reading a buffer several times its size,
hold the stream with a short kernel so that the host's launch cost stays out, and time with events.
_Warm_ omits the eviction. _Sample_ times as NVIDIA's samples do, with a host clock and a
synchronisation around each of 100 calls. _Back to back_ is the time for each of up to 100 calls in a row, and _graph_ replays
the same calls from one CUDA graph. Google Benchmark runs the cases in random order.

#part[Statistics] Samples from one process share its addresses and the card's state, so the process is the unit of
replication. Each study runs in #setup(own => own.processes) processes, which place their buffers at
different addresses. A ratio is taken within each process, and its 95% interval is Student's _t_ on the
logarithms. No interval is narrower than the tick of the events' clock, and a claim about every point needs every point's interval. These are the bars in every figure; most are smaller than the markers. Each study also
measures one case twice on separate allocations. #below(noise, 2)[Above 20 µs these twins differ by at
  most #span(noise)%.]

#part[Scale] A setting that filled a source's card can leave ours idle. So where a source names a card, we judge
its claims twice: on the whole of ours, and in a green context with as many SMs as theirs, rounded up to
what the driver grants. #data.only_sms Our first runs used only the whole card. We added the
smaller scale, and decided to count its verdicts, after seeing their results.

#part[Verdicts] A claim is decided at its source's setting, or else at $2^25$ elements and 256 threads,
cold. A gain counts from 3%, and "the same" means within 10%. A claim _holds_ when the whole interval is
past its threshold, is _contradicted_ when the whole interval is short of it, and is otherwise
_inconclusive_. Counters come from Nsight Compute, and no time is taken from a profiled launch.
Some tests were revised after their results were known, and @verdicts-appendix gives their verdicts before and after.
#if gpus.len() > 1 [A figure in the text is given for each card, as #data.featured.map(name-of).join(" / "), and once where they agree.]

#part[Reproduction] A verdict often asks only for the right direction, so we also grade each published figure, at its source's scale.
It is _reproduced_ if ours is within 10% of it, and is a gain where theirs is one. It has the _same direction_ if ours is a gain of
another size. Otherwise it is _not reproduced_. Some claims only report a measurement on another card. We cannot contradict those, so they get this grade and no verdict.

#part[Listings and lane pictures] Listings are cut from the kernels' files. A lane picture comes from running that code on the host, a
thread at a time, and recording each addition and access. From the same record we count the bytes stored and the _turns_ (wavefronts) at
shared memory, and compare them with the card's counters.
