title: Returning early
question: May idle threads return instead of waiting at each barrier, and does it pay?
defaults: {dtype: i32, n: 2^25, block: 256}
cases:
- kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return, reduce3_scattered, reduce3_scattered_return]
  counters: true
- kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return, reduce3_scattered, reduce3_scattered_return]
  block: [128, 512, 1024]
- kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return, reduce3_scattered, reduce3_scattered_return]
  sms: 13
- kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return]
  sms: [4, 0.23 * sm_count, 0.43 * sm_count, 0.61 * sm_count]
- kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return]
  n: [2^17, 2^18, 2^19, 2^20, 2^21, 2^22, 2^23, 2^24]
- kernel: [probe_warps_exit, probe_lanes_exit, probe_exit_before_syncwarp, probe_exit_before_shuffle,
    probe_barrier_in_branch, probe_bystanders, probe_grid_barrier, probe_crossed_barriers]
  n: 0
  block: null
  protocol: outcome
- kernel: [probe_warps_exit, probe_lanes_exit, probe_bystanders, probe_grid_barrier]
  n: 0
  block: null
  sms: 13
  protocol: outcome
twin: {kernel: reduce3, n: 2^25, block: 256}
claims:
- id: early-return-no-deadlock
  says: Returning early does not hang, since barriers count only threads that have not exited.
  source: qa-return
  found_in: The first answer, which tried three cards.
  source_card: {name: Tesla K20c, sms: 13}
  checks:
  - {effect: probe_warps_exit.deadlocked + probe_lanes_exit.deadlocked, at_most: 0.0}
  - {effect: probe_warps_exit.completed + probe_lanes_exit.completed, at_least: 2.0}
  - {effect: probe_bystanders.deadlocked + probe_grid_barrier.deadlocked, at_least: 2.0, control: true}
- id: shuffle-after-return-is-wrong
  says: A shuffle that reads from a lane which has returned gives a wrong result.
  checks:
  - {effect: probe_exit_before_shuffle.completed + probe_exit_before_shuffle.deadlocked, at_most: 0.0}
  - {effect: probe_exit_before_syncwarp.completed, at_least: 1.0, control: true}
- id: early-return-faster
  says: Returning early is faster at large sizes.
  source: qa-return
  found_in: The question, and the last row of the first answer's table.
  published: 1.14847
  label: Returning early
  source_card: {name: Tesla K20c, sms: 13}
  stages:
  - {label: at most 16 blocks on an SM, impose: 'block_limit:16', document: 'Its SM held at most 16 blocks
      (the Guide, compute capability 3.5).'}
  - {label: its slower memory, impose: 'bytes_per_slot:5.67', document: '208 GB/s, over 13 SMs with 4
      schedulers at 706 MHz (NVIDIA''s board specification).'}
  at: {n: 2^25, block: 256}
  checks:
  - {effect: reduce4_legacy.time / reduce4_early_return.time, at_least: 1.03}
- id: retired-warps-skip-checks
  says: The gain comes from retired warps running fewer instructions.
  source: qa-return
  found_in: The third answer.
  source_card: {name: Tesla K20c, sms: 13}
  at: {n: 2^25, block: 256}
  checks:
  - {effect: reduce4_legacy.warp_instructions / reduce4_early_return.warp_instructions, at_least: 1.03}
  - {effect: reduce4_legacy.time / reduce4_early_return.time, at_least: 1.03}
- id: return-needs-locality
  says: The gain is smaller when the returning threads are scattered over the warps.
  source: qa-return
  found_in: The second answer, which says that the gain may go.
  source_card: {name: Tesla K20c, sms: 13}
  revised: it asks that scattering reduces the gain, and no longer that it removes it
  at: {n: 2^25, block: 256}
  cases:
    scattered: {kernel: reduce3_scattered}
    scattered_return: {kernel: reduce3_scattered_return}
  checks:
  - {effect: (reduce3.time / reduce3_early_return.time) / (scattered.time / scattered_return.time), at_least: 1.03}
  - {effect: (reduce3.warp_instructions / reduce3_early_return.warp_instructions) / (scattered.warp_instructions
      / scattered_return.warp_instructions), at_least: 1.03}
  checks_before:
  - {effect: scattered.time / scattered_return.time, at_most: 1.03}
  - {effect: reduce3.time / reduce3_early_return.time, at_least: 1.03}
  - {effect: (reduce3.warp_instructions / reduce3_early_return.warp_instructions) / (scattered.warp_instructions
      / scattered_return.warp_instructions), at_least: 1.03}
numbers:
  packed-gain:
    effect: reduce3.time / reduce3_early_return.time
    at: {n: 2^25, block: 256}
  scattered-gain:
    effect: reduce3_scattered.time / reduce3_scattered_return.time
    at: {n: 2^25, block: 256}
  at-128:
    effect: reduce4_legacy.time / reduce4_early_return.time
    at: {n: 2^25, block: 128}
  at-1024:
    effect: reduce4_legacy.time / reduce4_early_return.time
    at: {n: 2^25, block: 1024}
figures:
- name: sizes
  question: How much faster is the published early return?
  answered_by: [early-return-faster]
  where: {kernel: reduce4_early_return, block: 256, sms: null}
  x: n
  y_label: speed-up over waiting
  relative_to: {kernel: reduce4_legacy}
  labels:
    returning early: {kernel: reduce4_early_return}
  literature: qa-return
- name: sms
  question: Does the gain from returning early depend on the number of SMs?
  answered_by: [early-return-faster]
  where: {n: 2^25, block: 256, kernel: reduce4_early_return}
  x: sms
  y_label: speed-up over waiting
  relative_to: {kernel: reduce4_legacy}
  labels:
    returning early: {kernel: reduce4_early_return}
- name: blocks
  question: Does the gain need the returning threads to fill whole warps?
  answered_by: [return-needs-locality]
  where: {n: 2^25, sms: null}
  x: block
  labels:
    published, waiting: {kernel: reduce4_legacy}
    published, returning: {kernel: reduce4_early_return}
    well defined, waiting: {kernel: reduce3}
    well defined, returning: {kernel: reduce3_early_return}
    scattered, waiting: {kernel: reduce3_scattered}
    scattered, returning: {kernel: reduce3_scattered_return}
tables:
- name: counters
  caption: The three pairs at 2^25 elements and 256 threads.
  where:
    n: 2^25
    block: 256
    kernel: [reduce4_legacy, reduce4_early_return, reduce3, reduce3_early_return, reduce3_scattered, reduce3_scattered_return]
    sms: null
  columns: {"\xB5s": time, instructions a warp: instructions_per_warp, threads an instruction: threads_per_instruction,
    occupancy (%): occupancy_percent, racecheck: racecheck, synccheck: synccheck}
- name: deadlocks
  caption: The deadlock matrix, with what CUDA promises and compute-sanitizer's findings.
  where: {protocol: outcome, sms: null}
  columns: {outcome: outcome, promise: note, racecheck: racecheck, synccheck: synccheck}
literature:
- source: qa-return
  at: {block: 256}
  relative_to: {kernel: reduce4_legacy}
modelled: true
