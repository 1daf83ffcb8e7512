title: Block size
question: Does the count of working threads explain how an in-place sweep's time follows block size?
defaults:
  dtype: i32
  n: 2^25
  block: [32, 64, 128, 256, 512, 1024]
cases:
- {kernel: global_sweep, counters: true}
- kernel: [global_sweep_mask, shared_sweep]
- {kernel: global_sweep_strided, grid: fill}
- {kernel: empty, n: 2^24}
twin: {kernel: global_sweep, block: 256}
models: {working_threads: (2 * block - 1) / (log2(block) + 1), resident_blocks: 'min(threads_per_sm //
    block, blocks_per_sm)', working_threads_per_sm: working_threads * resident_blocks, turing_resident_blocks: 'min(1024
    // block, 16)'}
claims:
- id: smaller-blocks-faster
  says: Time falls from 1024 threads a block to 128.
  source: forum-block
  found_in: The paragraph under the answer's table.
  at: {kernel: global_sweep}
  cases:
    b1024: {block: 1024}
    b512: {block: 512}
    b256: {block: 256}
    b128: {block: 128}
    b32: {block: 32}
  checks:
  - {effect: b1024.time / b128.time, at_least: 1.03}
  - {effect: b1024.time / b512.time, at_least: 1.0}
  - {effect: b512.time / b256.time, at_least: 1.0}
  - {effect: b256.time / b128.time, at_least: 1.0}
- id: active-threads-predict-time
  says: From 1024 threads a block to 128, more working threads on an SM go with less time.
  source: forum-block
  found_in: The table of active threads, and the paragraph under it.
  revised: it asks for an order, not a proportion
  at: {kernel: global_sweep}
  cases:
    b1024: {block: 1024}
    b512: {block: 512}
    b256: {block: 256}
    b128: {block: 128}
    b32: {block: 32}
  checks:
  - {effect: 'least(b1024.time / b512.time, b512.time / b256.time, b256.time / b128.time)', at_least: 1.03}
  - {effect: 'least(b512.working_threads_per_sm / b1024.working_threads_per_sm, b256.working_threads_per_sm
      / b512.working_threads_per_sm, b128.working_threads_per_sm / b256.working_threads_per_sm)', at_least: 1.03,
    premise: Smaller blocks give an SM more working threads.}
  - {effect: b1024.occupancy_percent / b128.occupancy_percent, near: 1.0, premise: An SM is as full with
      blocks of 1024 threads as with blocks of 128.}
  - {effect: b32.occupancy_percent / b128.occupancy_percent, at_most: 0.9, control: true}
  checks_before:
  - {effect: (b1024.time / b128.time) / (b128.working_threads_per_sm / b1024.working_threads_per_sm),
    near: 1.0}
  - {effect: (b512.time / b128.time) / (b128.working_threads_per_sm / b512.working_threads_per_sm), near: 1.0}
  - {effect: (b256.time / b128.time) / (b128.working_threads_per_sm / b256.working_threads_per_sm), near: 1.0}
  - {effect: b1024.occupancy_percent / b128.occupancy_percent, near: 1.0}
- id: active-threads-proportional
  says: The time of a block size is inversely proportional to its working threads on an SM.
  at: {kernel: global_sweep}
  cases:
    b1024: {block: 1024}
    b512: {block: 512}
    b256: {block: 256}
    b128: {block: 128}
    b32: {block: 32}
  checks:
  - {effect: (b1024.time / b128.time) / (b128.working_threads_per_sm / b1024.working_threads_per_sm),
    near: 1.0}
  - {effect: (b512.time / b128.time) / (b128.working_threads_per_sm / b512.working_threads_per_sm), near: 1.0}
  - {effect: (b256.time / b128.time) / (b128.working_threads_per_sm / b256.working_threads_per_sm), near: 1.0}
- id: active-threads-are-the-cause
  says: The working threads cause the gain, so it stays when a mask replaces the modulo.
  source: forum-block
  found_in: The last sentence under the table.
  at: {kernel: global_sweep_mask}
  cases:
    b1024: {block: 1024}
    b512: {block: 512}
    b256: {block: 256}
    b128: {block: 128}
    b32: {block: 32}
  checks:
  - {effect: b1024.time / b128.time, at_least: 1.03}
- id: sweep-is-memory-bound
  says: From 128 threads to 1024 the sweep is bound by memory, so dropping its modulo leaves the time
    as it was.
  source: forum-block
  found_in: The last sentence under the table.
  revised: it is judged at all four of the answer's block sizes
  at:
    block: [128, 256, 512, 1024]
  checks:
  - effect: most(global_sweep.time / global_sweep_mask.time)
    across: [block]
    near: 1.0
  - effect: least(global_sweep.warp_instructions / global_sweep_mask.warp_instructions)
    across: [block]
    at_least: 1.03
    control: true
  checks_before:
  - effect: global_sweep.time / global_sweep_mask.time
    at: {block: 256}
    near: 1.0
  - effect: global_sweep.warp_instructions / global_sweep_mask.warp_instructions
    at: {block: 256}
    at_least: 1.03
    control: true
- id: grid-stride-flattens
  says: A grid-stride loop in front removes most of the sensitivity.
  source: forum-block
  found_in: The answer's recommendation.
  cases:
    large: {kernel: global_sweep, block: 1024}
    small: {kernel: global_sweep, block: 128}
    strided_large: {kernel: global_sweep_strided, block: 1024}
    strided_small: {kernel: global_sweep_strided, block: 128}
  checks:
  - {effect: abs(strided_large.time / strided_small.time - 1) / abs(large.time / small.time - 1), scale: difference,
    at_most: 0.5}
- id: shared-beats-global
  says: A tree in shared memory beats one that uses only global memory.
  source: forum-block
  found_in: The aside at the end, which points to Harris's slides.
  at: {block: 256}
  checks:
  - {effect: global_sweep.time / shared_sweep.time, at_least: 1.03}
numbers:
  modelled-gain:
    effect: b128.working_threads_per_sm / b1024.working_threads_per_sm
    at: {kernel: global_sweep}
    cases:
      b1024: {block: 1024}
      b512: {block: 512}
      b256: {block: 256}
      b128: {block: 128}
      b32: {block: 32}
  floor-share-32:
    effect: empty.time / global_sweep.time
    at: {block: 32}
  mask-gain-128:
    effect: global_sweep.time / global_sweep_mask.time
    at: {block: 128}
  mask-gain-256:
    effect: global_sweep.time / global_sweep_mask.time
    at: {block: 256}
  strided-gain:
    effect: global_sweep.time / global_sweep_strided.time
    at: {block: 256}
figures:
- name: blocks
  question: Are smaller blocks faster, and where does that stop?
  answered_by: [smaller-blocks-faster, active-threads-are-the-cause, grid-stride-flattens]
  x: block
  labels:
    with the modulo: {kernel: global_sweep}
    with a bit mask: {kernel: global_sweep_mask}
    in shared memory: {kernel: shared_sweep}
    many elements a thread: {kernel: global_sweep_strided}
    an empty kernel: {kernel: empty}
tables:
- name: model
  caption: The answer's model for Turing and for this card. If it held, its product with time would be
    constant.
  where: {kernel: global_sweep}
  columns: {working threads: working_threads, on a Turing SM: working_threads * turing_resident_blocks,
    on this SM: working_threads_per_sm, "\xB5s": time, product: time * working_threads_per_sm, instructions a warp: instructions_per_warp,
    occupancy (%): occupancy_percent}
literature:
- source: forum-block
  metrics: {working threads per block: working_threads, resident blocks: turing_resident_blocks, working threads per SM: working_threads
      * turing_resident_blocks}
modelled: true
