title: Segments
question: Are the sums of uneven segments nearly as fast as just reading them?
defaults:
  task: segments
  lengths: [uniform, power, giant]
  bytes: 256 MiB
cases:
- kernel: [tuned, cub, read_floor]
- kernel: [cub, cub_max_segment_size, cub_reduce_by_key]
  cccl: newest
- {kernel: cub_reduce_by_key}
twin: {kernel: tuned, lengths: uniform}
claims:
- id: segments-beat-cub
  says: On three mixes of lengths, segment sums average at least 15 times CUB's speed.
  revised: CUB is given its fastest call for each mix, not only the one by offsets
  cases:
    newest: {kernel: cub, cccl: newest}
    bounded: {kernel: cub_max_segment_size}
    by_key: {kernel: cub_reduce_by_key}
    newest_by_key: {kernel: cub_reduce_by_key, cccl: newest}
  checks:
  - effect: geomean(min(cub.time, newest.time, bounded.time, by_key.time, newest_by_key.time) / tuned.time)
    across: [lengths]
    at_least: 15.0
  checks_before:
  - effect: geomean(cub.time / tuned.time)
    across: [lengths]
    at_least: 15.0
  - effect: geomean(newest.time / tuned.time)
    across: [lengths]
    at_least: 15.0
- id: segments-faster-than-cub
  says: On each mix, segment sums are faster than CUB's fastest call.
  cases:
    newest: {kernel: cub, cccl: newest}
    bounded: {kernel: cub_max_segment_size}
    by_key: {kernel: cub_reduce_by_key}
    newest_by_key: {kernel: cub_reduce_by_key, cccl: newest}
  checks:
  - effect: least(min(cub.time, newest.time, bounded.time, by_key.time, newest_by_key.time) / tuned.time)
    across: [lengths]
    at_least: 1.03
numbers:
  over-bounded:
    effect: cub_max_segment_size.time / tuned.time
    at: {lengths: uniform}
  over-floor:
    effect: most(tuned.time / read_floor.time)
    across: [lengths]
figures:
- name: time
  question: How long do the segment sums of 256 MiB take?
  answered_by: [segments-faster-than-cub]
  x: lengths
  labels:
    our library: {kernel: tuned}
    only reading: {kernel: read_floor}
    newest CUB, by offsets: {kernel: cub, cccl: newest}
    CUB, by offsets: {kernel: cub}
    newest CUB, told the longest segment: {kernel: cub_max_segment_size}
    newest CUB, ReduceByKey: {kernel: cub_reduce_by_key, cccl: newest}
    CUB, ReduceByKey: {kernel: cub_reduce_by_key}
  log_y: true
