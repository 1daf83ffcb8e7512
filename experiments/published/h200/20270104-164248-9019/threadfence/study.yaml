title: A fence or a second launch
question: Is finishing in one launch, with a fence and a ticket, faster than launching again?
defaults: {dtype: f32, n: 2^25, block: 128, grid: 64}
cases:
- kernel: [reduce6, threadfence]
  n: [2^25, 2^16]
  protocol: [sample, cold]
- kernel: [reduce6, threadfence]
  sms: [2, 8, 0.23 * sm_count, 80]
  protocol: [sample, cold]
- kernel: reduce6_memset
  sms: [null, 2, 8, 0.23 * sm_count, 80]
  protocol: sample
- kernel: [reduce6_memset, reduce6, threadfence]
  n: max(2^25, 2^log2(l2_bytes - 1))
  sms: [null, 2, 80]
  protocol: sample
- kernel: [reduce6_memset, reduce6, threadfence]
  block: 512
  grid: 512
  protocol: sample
- {kernel: threadfence, sms: 2, imposed: 'bandwidth:58.4'}
- kernel: reduce6_memset
  sms: 2
  params:
    write_cost: [1.25, 1.5]
  imposed: bandwidth:58.4
- kernel: [reduce6, threadfence]
  n: [2^18, 2^20, 2^22, 2^24]
  sms: [null, 2]
- kernel: [reduce6, threadfence]
  n: 2^16
  sms: 2
  protocol: [sample, cold]
- kernel: [reduce6, threadfence, two_launches]
  grid: 131072
  sms: 2
- kernel: threadfence
  n: [2^14, 2^26]
  block: 256
- kernel: empty
  n: 0
  sms: [null, 2]
  protocol: [sample, cold]
  params:
    launches: [1, 2]
- kernel: [reduce6, threadfence, two_launches, two_launches_graph, two_launches_dependent, atomic_finish]
  grid: [64, 256, 1024, 16 * sm_count, 4096, 8192, 16384, 32768, 65536, 131072]
- kernel: grid_sync
  grid: [64, 256, 1024, fill]
- kernel: [reduce6, threadfence, two_launches, two_launches_graph, two_launches_dependent, atomic_finish]
  n: 2^16
- {kernel: grid_sync, n: 2^16}
- kernel: [reduce6, threadfence]
  grid: 131072
  counters: true
twin: {kernel: reduce6, n: 2^25, grid: 16 * sm_count}
claims:
- id: fence-twice-as-fast
  says: One launch is 2.16 times as fast, as on the Tegra X2.
  source: forum-fence
  found_in: The two outputs in the first post.
  published: 2.16207
  label: Two launches over one, Tegra X2
  observation: true
  source_card: {name: Tegra X2, sms: 2}
  stages:
  - {label: memory at 58.4 GB/s, impose: 'bandwidth:58.4', document: NVIDIA's specification of the Jetson
      TX2.}
  revised: reduce6 is timed with the sample's memset
  at: {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample}
  checks:
  - {effect: reduce6_memset.time / threadfence.time, near: 2.16}
  - {effect: threadfence.bytes / threadfence.l2_bytes, at_least: 2.0, premise: 'The input is at least
      twice the size of L2, since the sample never evicts it.'}
  checks_before:
  - {effect: reduce6.time / threadfence.time, near: 2.16}
- id: fence-twenty-percent
  says: The two differ by about 20%, as on the V100.
  source: forum-fence
  found_in: The second post, which does not say which was faster.
  published: 1.2
  label: Two launches over one, V100
  observation: true
  source_card: {name: Tesla V100, sms: 80}
  stages:
  - {label: memory at 900 GB/s, impose: 'bandwidth:900', document: NVIDIA's datasheet of the Tesla V100.}
  revised: a gap in either direction counts, and reduce6 is timed with the sample's memset
  at: {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample}
  checks:
  - {effect: 'most(reduce6_memset.time / threadfence.time, threadfence.time / reduce6_memset.time)', near: 1.2}
  - {effect: threadfence.bytes / threadfence.l2_bytes, at_least: 2.0, premise: 'The input is at least
      twice the size of L2, since the sample never evicts it.'}
  checks_before:
  - {effect: reduce6.time / threadfence.time, near: 1.2}
- id: memset-makes-the-gap
  says: On 2 SMs the sample's memset slows reduce6, which without it takes as long as threadfence.
  at: {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample, sms: 2}
  checks:
  - {effect: reduce6_memset.time / reduce6.time, at_least: 1.03}
  - {effect: reduce6.time / threadfence.time, near: 1.0}
  - {effect: threadfence.bytes / threadfence.l2_bytes, at_least: 2.0, premise: 'The input is at least
      twice the size of L2, since the sample never evicts it.'}
- id: memset-gap-follows-bandwidth
  says: The memset matters more beside a read that is bound by bandwidth than beside one bound by latency.
  at: {n: 2^25, protocol: sample}
  cases:
    wide: {kernel: reduce6, grid: 512}
    wide_memset: {kernel: reduce6_memset, grid: 512}
    wide_fence: {kernel: threadfence, grid: 512}
    narrow: {kernel: reduce6, grid: 64}
    narrow_memset: {kernel: reduce6_memset, grid: 64}
  checks:
  - {effect: (wide_memset.time / wide.time) / (narrow_memset.time / narrow.time), at_least: 1.03}
  - {effect: wide.gb_per_s / narrow.gb_per_s, at_least: 2.0, control: true}
- id: fence-saves-a-launch
  says: The time that one launch saves is the same at every size.
  source: forum-fence
  found_in: The third post.
  source_card: {name: Tegra X2, sms: 2}
  revised: it asks for a constant saving, of any size
  at: {grid: 64, block: 128, protocol: cold}
  cases:
    one: {kernel: empty, n: 0, launches: 1}
    two: {kernel: empty, n: 0, launches: 2}
    small_relaunch: {kernel: reduce6, n: 2^16}
    small_fence: {kernel: threadfence, n: 2^16}
  checks:
  - effect: least((reduce6.time - threadfence.time) / (small_relaunch.time - small_fence.time))
    across: [n]
    scale: difference
    near: 1.0
  - effect: most((reduce6.time - threadfence.time) / (small_relaunch.time - small_fence.time))
    across: [n]
    scale: difference
    near: 1.0
  checks_before:
  - effect: (reduce6.time - threadfence.time) / (two.time - one.time)
    at: {n: 2^25, grid: 64, protocol: sample}
    scale: difference
    near: 1.0
  - effect: (reduce6.time - threadfence.time) / (small_relaunch.time - small_fence.time)
    at: {n: 2^25, grid: 64, protocol: sample}
    scale: difference
    near: 1.0
- id: fence-crossover
  says: With enough blocks, launching again is the cheaper finish.
  source: forum-fence
  found_in: The third post's last sentence.
  source_card: {name: Tegra X2, sms: 2}
  at: {n: 2^25, grid: 131072}
  checks:
  - {effect: threadfence.time / reduce6.time, at_least: 1.03}
- id: fence-costs-each-block
  says: The fence adds work to each block, so with many it loses to a second launch that does the same
    sum.
  source: forum-fence
  found_in: The third post, on what the saving is traded for.
  source_card: {name: Tegra X2, sms: 2}
  at: {n: 2^25, grid: 131072}
  checks:
  - {effect: threadfence.time / two_launches.time, at_least: 1.03}
numbers:
  gap-without-memset:
    effect: reduce6.time / threadfence.time
    at: {n: 2^25, grid: 64, protocol: sample, sms: 2}
  gap-if-writes-cost-a-quarter-more:
    effect: dear.time / threadfence.time
    at: {sms: 2, imposed: 'bandwidth:58.4'}
    cases:
      dear: {kernel: reduce6_memset, write_cost: 1.25}
  gap-if-writes-cost-half-more:
    effect: dear.time / threadfence.time
    at: {sms: 2, imposed: 'bandwidth:58.4'}
    cases:
      dear: {kernel: reduce6_memset, write_cost: 1.5}
  whole-card-gap-without-memset:
    effect: reduce6.time / threadfence.time
    at: {n: 2^25, grid: 64, protocol: sample}
  wide-gap:
    effect: wide_memset.time / wide_fence.time
    at: {n: 2^25, protocol: sample}
    cases:
      wide: {kernel: reduce6, grid: 512}
      wide_memset: {kernel: reduce6_memset, grid: 512}
      wide_fence: {kernel: threadfence, grid: 512}
      narrow: {kernel: reduce6, grid: 64}
      narrow_memset: {kernel: reduce6_memset, grid: 64}
  wide-gap-without-memset:
    effect: wide.time / wide_fence.time
    at: {n: 2^25, protocol: sample}
    cases:
      wide: {kernel: reduce6, grid: 512}
      wide_memset: {kernel: reduce6_memset, grid: 512}
      wide_fence: {kernel: threadfence, grid: 512}
      narrow: {kernel: reduce6, grid: 64}
      narrow_memset: {kernel: reduce6_memset, grid: 64}
  wide-share-of-peak:
    effect: wide.fraction_of_peak
    at: {n: 2^25, protocol: sample}
    cases:
      wide: {kernel: reduce6, grid: 512}
      wide_memset: {kernel: reduce6_memset, grid: 512}
      wide_fence: {kernel: threadfence, grid: 512}
      narrow: {kernel: reduce6, grid: 64}
      narrow_memset: {kernel: reduce6_memset, grid: 64}
  narrow-share-of-peak:
    effect: narrow.fraction_of_peak
    at: {n: 2^25, protocol: sample}
    cases:
      wide: {kernel: reduce6, grid: 512}
      wide_memset: {kernel: reduce6_memset, grid: 512}
      wide_fence: {kernel: threadfence, grid: 512}
      narrow: {kernel: reduce6, grid: 64}
      narrow_memset: {kernel: reduce6_memset, grid: 64}
  crossover-blocks:
    effect: crossing(threadfence.grid, reduce6.time / threadfence.time)
    at: {n: 2^25, protocol: cold}
    across: [grid]
  crossover-with-two-launches:
    effect: crossing(threadfence.grid, two_launches.time / threadfence.time)
    at: {n: 2^25, protocol: cold}
    across: [grid]
  least-cold-saving-us:
    effect: least(reduce6.time - threadfence.time)
    at: {grid: 64, block: 128, protocol: cold}
    across: [n]
    scale: difference
  most-cold-saving-us:
    effect: most(reduce6.time - threadfence.time)
    at: {grid: 64, block: 128, protocol: cold}
    across: [n]
    scale: difference
  launch-us:
    effect: two.time - one.time
    at: {n: 2^25, grid: 64, protocol: sample}
    cases:
      one: {kernel: empty, n: 0, launches: 1}
      two: {kernel: empty, n: 0, launches: 2}
      small_relaunch: {kernel: reduce6, n: 2^16}
      small_fence: {kernel: threadfence, n: 2^16}
    scale: difference
  cold-launch-us:
    effect: two.time - one.time
    cases:
      one: {kernel: empty, n: 0, launches: 1}
      two: {kernel: empty, n: 0, launches: 2}
      small_relaunch: {kernel: reduce6, n: 2^16}
      small_fence: {kernel: threadfence, n: 2^16}
    scale: difference
  cold-saving-us:
    effect: small_relaunch.time - small_fence.time
    cases:
      one: {kernel: empty, n: 0, launches: 1}
      two: {kernel: empty, n: 0, launches: 2}
      small_relaunch: {kernel: reduce6, n: 2^16}
      small_fence: {kernel: threadfence, n: 2^16}
    scale: difference
  ticket-ns:
    effect: 1000 * (threadfence.time - reduce6.time + small_relaunch.time - small_fence.time) / threadfence.grid
    at: {n: 2^25, grid: 131072}
    cases:
      small_relaunch: {kernel: reduce6, n: 2^16, grid: 64}
      small_fence: {kernel: threadfence, n: 2^16, grid: 64}
    scale: difference
  modelled-crossover-blocks:
    effect: threadfence.grid * (small_relaunch.time - small_fence.time) / (threadfence.time - reduce6.time
      + small_relaunch.time - small_fence.time)
    at: {n: 2^25, grid: 131072}
    cases:
      small_relaunch: {kernel: reduce6, n: 2^16, grid: 64}
      small_fence: {kernel: threadfence, n: 2^16, grid: 64}
    scale: difference
  relaunches:
    effect: reduce6.launch_count
    at: {n: 2^25, grid: 131072}
  serial-tail-share:
    effect: (two_launches.time - reduce6.time) / (threadfence.time - reduce6.time)
    at: {n: 2^25, grid: 131072}
  dependent-gain:
    effect: two_launches.time / two_launches_dependent.time
    at: {n: 2^16}
  graph-gain:
    effect: two_launches.time / two_launches_graph.time
    at: {n: 2^16}
  atomic-gain:
    effect: two_launches.time / atomic_finish.time
    at: {n: 2^16}
  grid-sync-gain:
    effect: two_launches.time / grid_sync.time
    at: {n: 2^16}
figures:
- name: memset
  question: How much of the gap between the two samples is the memset?
  answered_by: [memset-makes-the-gap, memset-gap-follows-bandwidth]
  where:
  - {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample, kernel: reduce6_memset, sms: 2}
  - {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample, kernel: reduce6, sms: 2}
  - {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample, kernel: reduce6_memset, sms: null}
  - {n: 'max(2^25, 2^log2(l2_bytes - 1))', grid: 64, protocol: sample, kernel: reduce6, sms: null}
  - {kernel: reduce6_memset, grid: 512}
  - {kernel: reduce6, grid: 512}
  y_label: time over one launch
  relative_to: {kernel: threadfence}
  slowdown: true
  labels:
    2 SMs, with memset: {kernel: reduce6_memset, sms: 2}
    2 SMs, without: {sms: 2}
    latency-bound, with memset: {kernel: reduce6_memset, grid: 64}
    latency-bound, without: {grid: 64}
    bandwidth-bound, with memset: {kernel: reduce6_memset}
    bandwidth-bound, without: {}
- name: grids
  question: Which finish is fastest as the grid grows?
  answered_by: [fence-crossover, fence-costs-each-block]
  where: {n: 2^25, protocol: cold, variant: ''}
  x: grid
  y_label: speed-up over launching again
  relative_to: {kernel: reduce6}
  labels:
    one launch, with a fence: {kernel: threadfence}
    a second launch of one block: {kernel: two_launches}
    the same, in a graph: {kernel: two_launches_graph}
    the same, as a dependent launch: {kernel: two_launches_dependent}
    an atomic for each block: {kernel: atomic_finish}
    a barrier over the grid: {kernel: grid_sync}
- name: sms
  question: Does either published gap come back on fewer SMs?
  answered_by: [fence-twice-as-fast, fence-twenty-percent]
  where:
    n: 2^25
    grid: 64
    protocol: sample
    kernel: [reduce6_memset, reduce6]
  x: sms
  y_label: time over one launch
  relative_to: {kernel: threadfence}
  slowdown: true
  labels:
    two launches and the memset: {kernel: reduce6_memset}
    two launches alone: {}
- name: sizes
  question: At 64 blocks, when does the saved launch matter?
  answered_by: [fence-saves-a-launch]
  where: {kernel: threadfence, grid: 64, block: 128, sms: null}
  x: n
  y_label: speed-up over launching again
  relative_to: {kernel: reduce6}
  labels:
    one launch, by the host's clock: {protocol: sample}
    one launch, cold: {protocol: cold}
tables:
- name: finishes
  caption: Each finish on a small input (2^16 elements, 64 blocks), where it is most of the time.
  where: {n: 2^16, protocol: cold, sms: null}
  columns: {"\xB5s": time, launches: launch_count, fences: fences, atomics: atomics}
literature:
- source: forum-fence
  at: {protocol: sample}
  relative_to: {kernel: reduce6_memset}
  metrics: {difference from reduce6: 100 * (baseline / time - 1)}
- source: samples
  at: {protocol: sample}
  kernels: [threadfence]
modelled: true
