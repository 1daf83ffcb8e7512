title: Timing method
question: How much does the method of timing change a result?
defaults:
  bytes: [64 KiB, 1 MiB, 16 MiB, 64 MiB, 256 MiB]
cases:
- kernel: [tuned, cub]
  protocol: [cold, warm, sample]
- kernel: [tuned, cub]
  eviction: write
- kernel: [reduce3, threadfence]
  block: 256
  grid: null
  protocol: [cold, warm, sample]
- kernel: [tuned, cub]
  bytes: l2_bytes / 4
  protocol: [cold, warm]
twin: {kernel: tuned, bytes: 256 MiB}
claims:
- id: warm-cache-flatters
  says: An input that fits in L2 is summed faster warm.
  revised: the input is a quarter of L2, not 16 MiB
  at: {kernel: tuned, bytes: l2_bytes / 4}
  cases:
    cold: {protocol: cold, eviction: read}
    warm: {protocol: warm}
    host: {protocol: sample}
    dirty: {eviction: write}
  checks:
  - {effect: cold.time / warm.time, at_least: 1.03}
  checks_before:
  - effect: cold.time / warm.time
    at: {bytes: 16 MiB}
    at_least: 1.03
- id: writing-eviction-penalises
  says: Evicting by writing slows the kernel that follows.
  at: {kernel: tuned, bytes: 64 MiB}
  cases:
    cold: {protocol: cold, eviction: read}
    warm: {protocol: warm}
    host: {protocol: sample}
    dirty: {eviction: write}
  checks:
  - {effect: dirty.time / cold.time, at_least: 1.03}
- id: host-clock-inflates
  says: A host clock makes a small reduction look slower.
  at: {kernel: tuned, bytes: 64 KiB}
  cases:
    cold: {protocol: cold, eviction: read}
    warm: {protocol: warm}
    host: {protocol: sample}
    dirty: {eviction: write}
  checks:
  - {effect: host.time / warm.time, at_least: 1.03}
- id: method-keeps-ranking
  says: No method puts CUB ahead of tuned at any size.
  checks:
  - effect: least(cub.time / tuned.time)
    across: [protocol, eviction, bytes]
    at_least: 1.0
numbers:
  write-back-us:
    effect: dirty.time - cold.time
    at: {kernel: tuned, bytes: 256 MiB}
    cases:
      cold: {protocol: cold, eviction: read}
      warm: {protocol: warm}
      host: {protocol: sample}
      dirty: {eviction: write}
    scale: difference
  fence-over-tree-cold:
    effect: reduce3.time / threadfence.time
    at: {bytes: 16 MiB}
  fence-over-tree-warm:
    effect: reduce3.time / threadfence.time
    at: {bytes: 16 MiB, protocol: warm}
figures:
- name: methods
  question: How much faster or slower than cold does each method make the same kernel look?
  answered_by: [warm-cache-flatters, writing-eviction-penalises, host-clock-inflates]
  where:
    kernel: tuned
    bytes: [64 KiB, 1 MiB, 16 MiB, 64 MiB, 256 MiB]
  x: bytes
  y_label: speed-up over cold
  relative_to: {protocol: cold, eviction: read}
  labels:
    input in the cache: {protocol: warm}
    by the host's clock: {protocol: sample}
    cache evicted by writing: {eviction: write}
- name: ranking
  question: Does the method change which kernel wins?
  answered_by: [method-keeps-ranking]
  where:
    kernel: [tuned, reduce3, threadfence]
    eviction: read
    bytes: [64 KiB, 1 MiB, 16 MiB, 64 MiB, 256 MiB]
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub}
  labels:
    our library, cold: {kernel: tuned, protocol: cold}
    our library, warm: {kernel: tuned, protocol: warm}
    our library, host clock: {kernel: tuned, protocol: sample}
    a simple tree, cold: {kernel: reduce3, protocol: cold}
    a simple tree, warm: {kernel: reduce3, protocol: warm}
    a simple tree, host clock: {kernel: reduce3, protocol: sample}
    a fence, cold: {kernel: threadfence, protocol: cold}
    a fence, warm: {kernel: threadfence, protocol: warm}
    a fence, host clock: {kernel: threadfence, protocol: sample}
