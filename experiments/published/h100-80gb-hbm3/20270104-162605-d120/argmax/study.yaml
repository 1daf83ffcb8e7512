title: An extreme with its index, and a dot product
question: What does finding the index, or reading a second array, add to a plain reduction?
defaults:
  kernel: [tuned, cub, torch, read_floor]
  bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB]
cases:
- task: [argmax, dot]
- {kernel: cub, task: argmax, cccl: newest}
- {kernel: cub_float4, task: dot}
- kernel: [tuned, cub]
  task: argmin
twin: {kernel: tuned, task: argmax, bytes: 256 MiB}
claims:
- id: arg-beats-cub
  says: From 4 KiB to 256 MiB, ArgMax and ArgMin of f32 average at least 1.25 times CUB's speed.
  cases:
    ours: {kernel: tuned, task: argmax}
    theirs: {kernel: cub, task: argmax}
    newest: {kernel: cub, task: argmax, cccl: newest}
    our_min: {kernel: tuned, task: argmin}
    their_min: {kernel: cub, task: argmin}
  checks:
  - effect: geomean(theirs.time / ours.time)
    across: [bytes]
    at_least: 1.25
  - effect: geomean(newest.time / ours.time)
    across: [bytes]
    at_least: 1.25
  - effect: geomean(their_min.time / our_min.time)
    across: [bytes]
    at_least: 1.25
- id: arg-takes-one-launch
  says: From 1 MiB, ArgMax takes one launch, and CUB takes two.
  at:
    task: argmax
    bytes: [1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB]
  checks:
  - effect: least(cub.launch_count)
    across: [bytes]
    at_least: 2.0
  - effect: most(tuned.launch_count)
    across: [bytes]
    at_most: 1.0
numbers:
  over-floor:
    effect: geomean(tuned.time / read_floor.time)
    at: {task: argmax}
    across: [bytes]
  dot-over-cub:
    effect: geomean(min(cub.time, cub_float4.time) / tuned.time)
    at: {task: dot}
    across: [bytes]
figures:
- name: speedup
  question: How much faster than CUB is a cold f32 argmax?
  answered_by: [arg-beats-cub]
  where: {task: argmax}
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    our library: {kernel: tuned}
    newest CUB: {kernel: cub}
    PyTorch: {kernel: torch}
    only reading: {kernel: read_floor}
- name: dot
  question: How much faster than CUB is a cold f32 dot product?
  where: {task: dot}
  x: bytes
  y_label: speed-up over scalar CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    our library: {kernel: tuned}
    CUB with a float4 transform: {kernel: cub_float4}
    PyTorch: {kernel: torch}
    only reading: {kernel: read_floor}
