title: Rows
question: Are the sums of a matrix's rows nearly as fast as just reading it?
defaults: {task: rows}
cases:
- kernel: [tuned, torch, read_floor]
  length: [4, 16, 33, 64, 256, 1000, 1024, 4096, 2^14, 50257, 2^16, 2^18, 2^20]
  bytes: 4 MiB
- kernel: cub
  length: [4, 16, 33, 64, 256, 1000, 1024, 4096, 2^14, 50257, 2^16, 2^18, 2^20]
  bytes: 4 MiB
  cccl: newest
- kernel: [tuned, torch, read_floor]
  length: [4, 16, 33, 64, 256, 1000, 1024, 4096, 2^14, 50257, 2^16, 2^18, 2^20, 2^22, 2^24]
  bytes: 256 MiB
- kernel: cub
  length: [4, 16, 33, 64, 256, 1000, 1024, 4096, 2^14, 50257, 2^16, 2^18, 2^20, 2^22, 2^24]
  bytes: 256 MiB
  cccl: newest
twin: {kernel: tuned, bytes: 256 MiB, length: 1024}
claims:
- id: rows-beat-the-better-peer
  says: Row sums average at least 1.10 times the speed of the better of CUB and PyTorch at each shape.
  checks:
  - effect: geomean(min(cub.time, torch.time) / tuned.time)
    across: [bytes, length]
    at_least: 1.1
numbers:
  over-cub:
    effect: geomean(cub.time / tuned.time)
    across: [bytes, length]
  over-floor:
    effect: geomean(tuned.time / read_floor.time)
    at: {bytes: 256 MiB}
    across: [length]
  worst-over-floor:
    effect: most(tuned.time / read_floor.time)
    at: {bytes: 256 MiB}
    across: [length]
figures:
- name: small
  question: How long do the row sums of 4 MiB take?
  answered_by: [rows-beat-the-better-peer]
  where: {bytes: 4 MiB}
  x: length
  labels:
    our library: {kernel: tuned}
    newest CUB: {kernel: cub}
    PyTorch: {kernel: torch}
    only reading: {kernel: read_floor}
  log_y: true
- name: large
  question: How long do the row sums of 256 MiB take?
  answered_by: [rows-beat-the-better-peer]
  where: {bytes: 256 MiB}
  x: length
  labels:
    our library: {kernel: tuned}
    newest CUB: {kernel: cub}
    PyTorch: {kernel: torch}
    only reading: {kernel: read_floor}
  log_y: true
