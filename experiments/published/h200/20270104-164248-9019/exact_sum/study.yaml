title: An exact sum
question: What does an exact sum of floats cost?
defaults:
  bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB, 2^log2(memory_bytes
      / 2))']
cases:
- kernel: [exact, tuned, cub, read_floor]
- kernel: [cub, cub_atomic, cub_gpu_to_gpu]
  cccl: newest
- kernel: [exact, cub]
  protocol: graph
- kernel: exact
  bytes: 256 MiB
  input: [wide, cancelling]
- kernel: [exact, cub]
  dtype: [f16, bf16]
  bytes: [1 MiB, 256 MiB]
twin: {kernel: exact, dtype: f32, input: random, bytes: 256 MiB}
claims:
- id: exact-beats-cub
  says: From 4 KiB to 4 GiB, the exact f32 sum averages at least 1.05 times the speed of CUB's default.
  at:
    dtype: f32
    input: random
    protocol: cold
    bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
        2^log2(memory_bytes / 2))']
  cases:
    newest: {kernel: cub, cccl: newest}
  checks:
  - effect: geomean(cub.time / exact.time)
    across: [bytes]
    at_least: 1.05
  - effect: geomean(newest.time / exact.time)
    across: [bytes]
    at_least: 1.05
numbers:
  over-card-to-card:
    effect: geomean(cub_gpu_to_gpu.time / exact.time)
    at:
      dtype: f32
      input: random
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB]
    across: [bytes]
  over-fastest-mode:
    effect: geomean(min(cub.time, newest.time, cub_atomic.time) / exact.time)
    at:
      dtype: f32
      input: random
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    cases:
      newest: {kernel: cub, cccl: newest}
    across: [bytes]
  graph:
    effect: geomean(cub.time / exact.time)
    at: {protocol: graph}
    across: [bytes]
  least-over-cub:
    effect: least(cub.time / exact.time)
    at:
      dtype: f32
      input: random
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  cost-of-exactness:
    effect: geomean(exact.time / tuned.time)
    at:
      dtype: f32
      input: random
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  cost-of-twelve-decades:
    effect: wide.time / narrow.time
    at: {kernel: exact, dtype: f32, bytes: 256 MiB}
    cases:
      wide: {input: wide}
      narrow: {input: random}
figures:
- name: speedup
  question: How fast is an exact sum beside CUB's inexact one?
  answered_by: [exact-beats-cub]
  where:
    dtype: f32
    input: random
    protocol: cold
    bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
        2^log2(memory_bytes / 2))']
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    our exact sum: {kernel: exact}
    our plain sum: {kernel: tuned}
    only reading: {kernel: read_floor}
    newest CUB: {kernel: cub}
    newest CUB, atomic mode: {kernel: cub_atomic}
    newest CUB, gpu_to_gpu mode: {kernel: cub_gpu_to_gpu}
