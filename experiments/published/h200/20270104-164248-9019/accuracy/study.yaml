title: Accuracy
question: How accurate is each float sum, and does it give the same bits every time?
defaults:
  n: [2^12, 2^16, 2^20, 2^25]
  protocol: accuracy
  input: [random, samples, wide, cancelling]
cases:
- kernel: [tuned, cub, thrust]
- kernel: [cub, cub_atomic]
  cccl: newest
- kernel: [reduce0, reduce2, reduce6, threadfence, atomic_finish, compensated, widened]
- kernel: [reduce0_mask, reduce1, reduce1_modulo, reduce1_padded, reduce3, reduce3_early_return, reduce3_scattered,
    reduce3_scattered_return, reduce4, reduce4_legacy, reduce4_early_return, reduce5, reduce7, reduce8,
    reduce9, grid_sync, two_launches, two_launches_graph, two_launches_dependent, global_sweep, global_sweep_strided,
    shared_sweep, tuned_two_launches, tuned_fenced, tuned_late_ticket, tuned_bulk]
  n: 2^25
  input: random
- kernel: [two_launches, compensated, widened]
  n: 2^25
  grid: fill
  protocol: cold
  input: random
- kernel: [tuned, cub]
  n: 2^25
  protocol: cold
  input: random
claims:
- id: tuned-as-accurate-as-cub
  says: At every size and input, tuned's RMS error over 32 seeds is at most 1.5 times CUB's.
  at:
    protocol: accuracy
    input: [random, wide, cancelling]
  cases:
    newest: {kernel: cub, cccl: newest}
  checks:
  - effect: most(tuned.rms_error / cub.rms_error)
    across: [n, input]
    at_most: 1.5
  - effect: most(tuned.rms_error / newest.rms_error)
    across: [n, input]
    at_most: 1.5
- id: tuned-bits-repeat
  says: tuned gives the same bits on every call, and an atomic finish does not.
  at: {protocol: accuracy}
  checks:
  - effect: least(tuned.repeatable)
    across: [n, input]
    at_least: 1.0
  - effect: least(atomic_finish.repeatable)
    across: [n, input]
    at_most: 0.0
- id: accuracy-is-free
  says: Compensated and double accumulation take the same time as plain floats.
  at: {protocol: cold}
  checks:
  - {effect: compensated.time / two_launches.time, near: 1.0}
  - {effect: widened.time / two_launches.time, near: 1.0}
numbers:
  typical-error-over-cub:
    effect: geomean(tuned.rms_error / cub.rms_error)
    at:
      protocol: accuracy
      input: [random, wide, cancelling]
    across: [n, input]
  compensated-over-cub:
    effect: compensated.time / cub.time
    at: {protocol: cold}
  cancelling-gain:
    effect: cub.rms_error / compensated.rms_error
    at: {protocol: accuracy, input: cancelling, n: 2^25}
figures:
- name: uniform
  question: How does the error grow with size on uniform data?
  answered_by: [tuned-as-accurate-as-cub]
  where:
    protocol: accuracy
    input: random
    cccl: toolkit
    kernel: [tuned, cub, reduce0, reduce6, atomic_finish, compensated, widened]
  x: n
  y: rms_error
  labels:
    our library: {kernel: tuned}
    CUB: {kernel: cub}
    the textbook tree: {kernel: reduce0}
    many elements a thread: {kernel: reduce6}
    an atomic for each block: {kernel: atomic_finish}
    compensated addition: {kernel: compensated}
    adding in doubles: {kernel: widened}
  log_y: true
- name: cancelling
  question: How does the error grow when the data nearly cancel?
  answered_by: [tuned-as-accurate-as-cub]
  where:
    protocol: accuracy
    input: cancelling
    cccl: toolkit
    kernel: [tuned, cub, reduce0, reduce6, atomic_finish, compensated, widened]
  x: n
  y: rms_error
  labels:
    our library: {kernel: tuned}
    CUB: {kernel: cub}
    the textbook tree: {kernel: reduce0}
    many elements a thread: {kernel: reduce6}
    an atomic for each block: {kernel: atomic_finish}
    compensated addition: {kernel: compensated}
    adding in doubles: {kernel: widened}
  log_y: true
tables:
- name: errors
  caption: Every float kernel at 2^25 elements.
  where: {protocol: accuracy, n: 2^25}
  columns: {RMS relative error: rms_error, bits repeat: '''yes'' if repeatable else ''no'''}
- name: cost
  caption: What it costs, at 2^25 elements.
  where: {protocol: cold}
  columns: {"\xB5s": time, GB/s: gb_per_s}
modelled: true
