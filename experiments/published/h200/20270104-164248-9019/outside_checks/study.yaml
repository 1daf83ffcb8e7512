title: Other harnesses
question: Does our harness time CUB, and our lead over it, as NVBench and CUB's own authors do?
defaults:
  dtype: f32
  eviction: [read, write]
cases:
- kernel: cub
  n: [2^16, 2^20, 2^24, 2^28]
  cccl: newest
  defines: {ONLY_TYPES: OnlyF32}
- kernel: tuned
  n: [2^16, 2^20, 2^24, 2^28]
  cccl: toolkit
  defines: {ONLY_TYPES: OnlyF32}
- {kernel: empty, n: 0, block: 32}
numbers:
  write-back-us:
    effect: dirty.time - clean.time
    at: {kernel: cub, n: 2^24}
    cases:
      dirty: {eviction: write}
      clean: {eviction: read}
    scale: difference
  write-back-share:
    effect: dirty.time / clean.time
    at: {kernel: cub, n: 2^24}
    cases:
      dirty: {eviction: write}
      clean: {eviction: read}
tables:
- name: times
  caption: The newest CUB's default f32 sum, ours, and an empty kernel, after each way of evicting L2.
  columns: {"\xB5s": time}
literature:
- source: cccl-9722
  at: {eviction: write}
- source: nvbench
  at: {eviction: write}
