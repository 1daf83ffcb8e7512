title: Segments
question: How close to just reading an array can the sums of its uneven segments get?
defaults:
  task: segments
  lengths: [uniform, power, giant]
  bytes: 256 MiB
cases:
- kernel: [tuned, cub, read_floor]
- {kernel: cub, cccl: newest}
twin: {kernel: tuned, lengths: uniform}
claims:
- id: segments-beat-cub
  says: On three mixes of lengths, segment sums average at least 15 times CUB's speed.
  cases:
    newest: {kernel: cub, cccl: newest}
  checks:
  - effect: geomean(cub.time / tuned.time)
    across: [lengths]
    at_least: 15.0
  - effect: geomean(newest.time / tuned.time)
    across: [lengths]
    at_least: 15.0
numbers:
  least-over-cub:
    effect: least(cub.time / tuned.time)
    across: [lengths]
  giant-over-cub:
    effect: cub.time / tuned.time
    at: {lengths: giant}
  others-over-cub:
    effect: geomean(cub.time / tuned.time)
    at:
      lengths: [uniform, power]
    across: [lengths]
  over-floor:
    effect: most(tuned.time / read_floor.time)
    across: [lengths]
figures:
- name: time
  question: How long do the segment sums of 256 MiB take?
  answered_by: [segments-beat-cub]
