title: More threads, same work
question: Why were 128 threads with 4 terms slower than 32 threads with 12?
defaults: {dtype: i32, n: 0, grid: 780}
cases:
- kernel: [work_32x12, work_128x4, work_128x3]
  params:
    running: [null, 1]
  counters: true
- kernel: [work_32x12, work_128x4, work_128x3]
  sms: [8, 16, 30, 0.43 * sm_count, 0.61 * sm_count]
  params:
    running: [null, 1]
  counters: false
- kernel: [work_32x12, work_128x4, work_128x3]
  grid: [3120, 12480, 320 * sm_count, fill]
  params:
    running: [null, 1]
  counters: false
- kernel: [work_32x12, work_128x4, work_128x3]
  sms: [null, 30]
  params:
    minimal: [integer, float, mixed]
  counters: true
- kernel: [work_32x12, work_128x4, work_128x3]
  sms: [8, 16, 0.43 * sm_count, 0.61 * sm_count]
  params:
    minimal: [integer, float, mixed]
  counters: false
- kernel: [work_32x12, work_128x4, work_128x3]
  grid: [3120, 12480, 320 * sm_count, fill]
  params: {minimal: integer}
  counters: false
- kernel: [work_32x12, work_128x4]
  grid: [720, 780, 960]
  sms: 30
  params:
    minimal: [integer, float, mixed]
  imposed: one_scheduler+block_limit:8
- kernel: [work_32x12, work_128x4]
  grid: [720, 780, 960]
  sms: 30
  params:
    running: [null, 1]
  imposed: one_scheduler+block_limit:8
- kernel: work_32x12
  grid: 30
  sms: 30
  params: {minimal: float}
  imposed: [null, 'latency:6']
- kernel: work_equal
  block: [32, 64, 128, 256, 512, 1024]
  grid: [780, 320 * sm_count]
- kernel: work_128x4
  grid: 320 * sm_count
  params:
    occupancy: [7, 13, 25, 50]
- kernel: work_128x4
  grid: 320 * sm_count
  sms: 30
  params:
    occupancy: [null, 25]
- kernel: work_regrouped
  block: 32
  grid: 3120
  sms: [null, 30]
- kernel: work_regrouped
  block: 128
  sms: [null, 30]
- kernel: empty
  block: 128
  grid: [1, 780, 3120, 12480, 320 * sm_count]
- kernel: empty
  block: 128
  grid: [1, 780]
  sms: 30
- kernel: [work_original, work_guarded, work_phantom, work_diverging]
  sms: [null, 30]
  counters: true
- kernel: work_diverging
  sms: [null, 30]
  params: {together: 1}
  counters: true
- kernel: wide_loads
  dtype: f32
  bytes: 1 GiB
  block: 256
  grid: fill
  sms: [null, 30]
  params:
    occupancy: [50, 100]
twin: {kernel: work_128x4, grid: 320 * sm_count}
models: {terms: 12 if kernel == 'work_32x12' else 4 if kernel == 'work_128x4' else 3, operations: grid
    * block * 800 * terms * 3, modelled_instructions: grid * block // 32 * 800 * loop_instructions, instructions_per_round: instructions_per_warp
    / 800, idle_lanes: 32 * warp_instructions - thread_instructions}
claims:
- id: unequal-work-slower
  says: 128 threads with 4 terms are slower than 32 with 12.
  source: qa-work
  found_in: The question's two times, and the third answer.
  published: 1.60043
  label: '128 threads over 32: time'
  source_card: {name: GT200, sms: 30}
  stages:
  - label: floats in place of integers
    params: {minimal: float}
    document: The asker's counts give one instruction for each term, and such an instruction took one
      slot (the Guide, F.3.1). Today an integer multiply-add takes two, and a float one takes one.
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: at most 8 blocks on an SM, impose: 'block_limit:8', document: 'Its SM held at most 8 blocks
      (the Guide, F.1).'}
  - {label: its slower arithmetic, impose: 'latency:6', document: 'It needed 6 warps to hide the latency
      of arithmetic (the Guide, 5.2.3).'}
  revised: it is decided by a loop with the asker's instruction counts, which was added
  at: {grid: 780}
  cases:
    minimal_32x12: {kernel: work_32x12, minimal: integer}
    minimal_128x4: {kernel: work_128x4, minimal: integer}
    minimal_128x3: {kernel: work_128x3, minimal: integer}
    float_32x12: {kernel: work_32x12, minimal: float}
    float_128x4: {kernel: work_128x4, minimal: float}
    float_128x3: {kernel: work_128x3, minimal: float}
    mixed_32x12: {kernel: work_32x12, minimal: mixed}
    mixed_128x4: {kernel: work_128x4, minimal: mixed}
    mixed_128x3: {kernel: work_128x3, minimal: mixed}
    running_32x12: {kernel: work_32x12, running: 1}
    running_128x4: {kernel: work_128x4, running: 1}
    running_128x3: {kernel: work_128x3, running: 1}
  checks:
  - {effect: minimal_128x4.time / minimal_32x12.time, at_least: 1.03}
  checks_before:
  - {effect: work_128x4.time / work_32x12.time, at_least: 1.03}
- id: unequal-work-more-instructions
  says: They also run more instructions.
  source: qa-work
  found_in: The question's counts, and the third answer.
  published: 1.86803
  label: '128 threads over 32: instructions'
  uncounted: We wrote the loop to match this count.
  source_card: {name: GT200, sms: 30}
  revised: it is decided by a loop with the asker's instruction counts, which was added
  at: {grid: 780}
  cases:
    minimal_32x12: {kernel: work_32x12, minimal: integer}
    minimal_128x4: {kernel: work_128x4, minimal: integer}
    minimal_128x3: {kernel: work_128x3, minimal: integer}
    float_32x12: {kernel: work_32x12, minimal: float}
    float_128x4: {kernel: work_128x4, minimal: float}
    float_128x3: {kernel: work_128x3, minimal: float}
    mixed_32x12: {kernel: work_32x12, minimal: mixed}
    mixed_128x4: {kernel: work_128x4, minimal: mixed}
    mixed_128x3: {kernel: work_128x3, minimal: mixed}
    running_32x12: {kernel: work_32x12, running: 1}
    running_128x4: {kernel: work_128x4, running: 1}
    running_128x3: {kernel: work_128x3, running: 1}
  checks:
  - {effect: minimal_128x4.warp_instructions / minimal_32x12.warp_instructions, at_least: 1.03}
  checks_before:
  - {effect: running_128x4.warp_instructions / running_32x12.warp_instructions, at_least: 1.03}
  - {effect: work_128x4.warp_instructions / work_32x12.warp_instructions, at_least: 1.03}
- id: minimal-loop-is-the-askers
  says: Our minimal loop runs the asker's 7.02 and 15.03 instructions a round, and his PTX listing does
    not.
  at: {grid: 780}
  cases:
    minimal_32x12: {kernel: work_32x12, minimal: integer}
    minimal_128x4: {kernel: work_128x4, minimal: integer}
    minimal_128x3: {kernel: work_128x3, minimal: integer}
    float_32x12: {kernel: work_32x12, minimal: float}
    float_128x4: {kernel: work_128x4, minimal: float}
    float_128x3: {kernel: work_128x3, minimal: float}
    mixed_32x12: {kernel: work_32x12, minimal: mixed}
    mixed_128x4: {kernel: work_128x4, minimal: mixed}
    mixed_128x3: {kernel: work_128x3, minimal: mixed}
    running_32x12: {kernel: work_32x12, running: 1}
    running_128x4: {kernel: work_128x4, running: 1}
    running_128x3: {kernel: work_128x3, running: 1}
  checks:
  - {effect: minimal_128x4.instructions_per_round, near: 7.02, margin: 0.02}
  - {effect: minimal_32x12.instructions_per_round, near: 15.03, margin: 0.02}
  - {effect: running_128x4.instructions_per_round / 7.02, at_least: 1.1, control: true}
- id: multiplier-hides-the-loop
  says: At the same instruction counts, the gap is larger with float multiply-adds than with integer ones.
  at: {grid: 780, sms: 30}
  cases:
    minimal_32x12: {kernel: work_32x12, minimal: integer}
    minimal_128x4: {kernel: work_128x4, minimal: integer}
    minimal_128x3: {kernel: work_128x3, minimal: integer}
    float_32x12: {kernel: work_32x12, minimal: float}
    float_128x4: {kernel: work_128x4, minimal: float}
    float_128x3: {kernel: work_128x3, minimal: float}
    mixed_32x12: {kernel: work_32x12, minimal: mixed}
    mixed_128x4: {kernel: work_128x4, minimal: mixed}
    mixed_128x3: {kernel: work_128x3, minimal: mixed}
    running_32x12: {kernel: work_32x12, running: 1}
    running_128x4: {kernel: work_128x4, running: 1}
    running_128x3: {kernel: work_128x3, running: 1}
  checks:
  - {effect: (float_128x4.time / float_32x12.time) / (minimal_128x4.time / minimal_32x12.time), at_least: 1.03}
  - {effect: float_128x4.warp_instructions / minimal_128x4.warp_instructions, near: 1.0, margin: 0.02}
  - {effect: float_32x12.warp_instructions / minimal_32x12.warp_instructions, near: 1.0, margin: 0.02}
- id: fix-equalises-time
  says: 128 threads with 3 terms take the same time as 32 with 12.
  source: qa-work
  found_in: The third answer's last paragraph.
  source_card: {name: GT200, sms: 30}
  revised: it is decided by a loop with the asker's instruction counts, which was added
  at: {grid: 780}
  cases:
    minimal_32x12: {kernel: work_32x12, minimal: integer}
    minimal_128x4: {kernel: work_128x4, minimal: integer}
    minimal_128x3: {kernel: work_128x3, minimal: integer}
    float_32x12: {kernel: work_32x12, minimal: float}
    float_128x4: {kernel: work_128x4, minimal: float}
    float_128x3: {kernel: work_128x3, minimal: float}
    mixed_32x12: {kernel: work_32x12, minimal: mixed}
    mixed_128x4: {kernel: work_128x4, minimal: mixed}
    mixed_128x3: {kernel: work_128x3, minimal: mixed}
    running_32x12: {kernel: work_32x12, running: 1}
    running_128x4: {kernel: work_128x4, running: 1}
    running_128x3: {kernel: work_128x3, running: 1}
  checks:
  - {effect: minimal_128x3.time / minimal_32x12.time, near: 1.0}
  checks_before:
  - {effect: work_128x3.time / work_32x12.time, near: 1.0}
- id: occupancy-not-needed
  says: Arithmetic alone reaches full speed at a quarter of full occupancy.
  source: qa-work
  found_in: The second answer's first sentence; a quarter is the asker's occupancy.
  source_card: {name: GT200, sms: 30}
  at: {kernel: work_128x4, grid: 320 * sm_count}
  cases:
    low: {occupancy: 25}
    full: {occupancy: null}
  checks:
  - {effect: low.time / full.time, near: 1.0}
  - {effect: low.occupancy_percent / full.occupancy_percent, at_most: 0.33, control: true}
- id: half-occupancy-suffices
  says: With efficient loads, half of full occupancy reaches full speed.
  source: qa-work
  found_in: The second answer's first paragraph.
  source_card: {name: GT200, sms: 30}
  at: {kernel: wide_loads}
  cases:
    half: {occupancy: 50}
    full: {occupancy: 100}
  checks:
  - {effect: half.time / full.time, at_most: 1.1}
  - {effect: half.occupancy_percent / full.occupancy_percent, near: 0.5, control: true}
- id: fewer-larger-blocks
  says: The same threads are faster in fewer and larger blocks.
  source: qa-work
  found_in: The second answer's second paragraph.
  source_card: {name: GT200, sms: 30}
  at: {kernel: work_regrouped}
  cases:
    small: {block: 32}
    large: {block: 128}
  checks:
  - {effect: small.time / large.time, at_least: 1.03}
- id: branches-follow-warps
  says: The branches are the loop's, so four times the warps run four times as many.
  source: qa-work
  found_in: The question's counts, and the second answer on branching.
  published: 3.99628
  label: '128 threads over 32: branches'
  uncounted: We wrote the loop to match this count.
  source_card: {name: GT200, sms: 30}
  at: {grid: 780}
  checks:
  - {effect: work_128x4.branches / work_32x12.branches, near: 4.0}
  - {effect: work_32x12.branches / work_32x12.warps, near: 800.0}
- id: loop-does-not-diverge
  says: The loop's branch never diverges.
  source: qa-work
  found_in: The second answer, on branching.
  source_card: {name: GT200, sms: 30}
  revised: a control that diverges was added
  at: {grid: 780}
  checks:
  - {effect: work_32x12.divergent_branches + work_128x4.divergent_branches, at_most: 0.0}
  - {effect: work_diverging.divergent_branches / work_diverging.grid, at_least: 1.0, control: true}
  checks_before:
  - {effect: work_32x12.divergent_branches + work_128x4.divergent_branches, at_most: 0.0}
- id: rare-divergence-is-free
  says: One divergent branch a block, among so many instructions, does not change the time.
  source: qa-work
  found_in: The second answer, on branching.
  source_card: {name: GT200, sms: 30}
  cases:
    agreeing: {kernel: work_diverging, together: 1}
  checks:
  - {effect: work_diverging.time / agreeing.time, near: 1.0}
  - {effect: work_diverging.divergent_branches / work_diverging.grid, at_least: 1.0, control: true}
  - {effect: agreeing.divergent_branches, at_most: 0.0, control: true}
- id: last-line-diverges
  says: The guarded store at the end diverges.
  source: qa-work
  found_in: The first answer's second point.
  source_card: {name: GT200, sms: 30}
  revised: idle lanes count as well as divergent branches
  checks:
  - {effect: (work_guarded.divergent_branches + work_guarded.idle_lanes) / work_guarded.grid, at_least: 1.0}
  - {effect: work_diverging.divergent_branches / work_diverging.grid, at_least: 1.0, control: true}
  - {effect: work_diverging.idle_lanes / work_diverging.grid, at_least: 1.0, control: true}
  checks_before:
  - {effect: work_guarded.divergent_branches / work_guarded.grid, at_least: 1.0}
  - {effect: work_diverging.divergent_branches / work_diverging.grid, at_least: 1.0, control: true}
- id: block-launch-negligible
  says: Starting the blocks costs little beside running them.
  source: qa-work
  found_in: The second answer's second paragraph.
  source_card: {name: GT200, sms: 30}
  at: {grid: 780}
  cases:
    one_block: {kernel: empty, grid: 1}
  checks:
  - {effect: (empty.time - one_block.time) / work_128x4.time, scale: difference, at_most: 0.1}
- id: guard-keeps-work
  says: Storing only when the thread index is -1 keeps the compiler from removing the work.
  source: qa-work
  found_in: The asker's note under the listing.
  source_card: {name: GT200, sms: 30}
  revised: a control that keeps its loop was added
  checks:
  - {effect: work_guarded.instructions_per_warp, at_least: 800.0}
  - {effect: work_guarded.loops, at_least: 1.0}
  - effect: work_32x12.instructions_per_warp
    at: {grid: 780}
    at_least: 800.0
    control: true
  checks_before:
  - {effect: work_guarded.instructions_per_warp, at_least: 800.0}
  - {effect: work_guarded.loops, at_least: 1.0}
- id: phantom-stores
  says: A store that never executes still counts as a request.
  source: qa-work
  found_in: The first answer's third point, and the end of the second.
  source_card: {name: GT200, sms: 30}
  revised: a control that does store was added
  checks:
  - {effect: work_phantom.store_requests / work_phantom.warps, at_least: 1.0}
  - {effect: work_phantom.store_instructions / work_phantom.warps, at_least: 1.0, control: true}
  - effect: work_32x12.store_requests / work_32x12.warps
    at: {grid: 780}
    at_least: 1.0
    control: true
  checks_before:
  - {effect: work_phantom.store_requests / work_phantom.warps, at_least: 1.0}
  - {effect: work_phantom.store_instructions / work_phantom.warps, at_least: 1.0}
numbers:
  gap-from-unequal-work:
    effect: minimal_128x4.time / minimal_128x3.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  gap-from-more-warps:
    effect: minimal_128x3.time / minimal_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  instructions-from-unequal-work:
    effect: minimal_128x4.warp_instructions / minimal_128x3.warp_instructions
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  instructions-from-more-warps:
    effect: minimal_128x3.warp_instructions / minimal_32x12.warp_instructions
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  float-gap:
    effect: float_128x4.time / float_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  float-gap-from-unequal-work:
    effect: float_128x4.time / float_128x3.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  float-fix:
    effect: float_128x3.time / float_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  mixed-gap:
    effect: mixed_128x4.time / mixed_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  mixed-gap-from-unequal-work:
    effect: mixed_128x4.time / mixed_128x3.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  mixed-fix:
    effect: mixed_128x3.time / mixed_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  staged-24-blocks:
    effect: float_128x4.time / float_32x12.time
    at: {grid: 720, sms: 30, imposed: 'one_scheduler+block_limit:8'}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  staged-integer:
    effect: minimal_128x4.time / minimal_32x12.time
    at: {grid: 780, sms: 30, imposed: 'one_scheduler+block_limit:8'}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  running-gap-from-unequal-work:
    effect: running_128x4.time / running_128x3.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  plain-gap-from-unequal-work:
    effect: work_128x4.time / work_128x3.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  running-gap:
    effect: running_128x4.time / running_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  running-fix:
    effect: running_128x3.time / running_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  plain-gap:
    effect: work_128x4.time / work_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  plain-fix:
    effect: work_128x3.time / work_32x12.time
    at: {grid: 780, sms: 30}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  gap-filled:
    effect: minimal_128x4.time / minimal_32x12.time
    at: {grid: 320 * sm_count}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  fix-filled:
    effect: minimal_128x3.time / minimal_32x12.time
    at: {grid: 320 * sm_count}
    cases:
      minimal_32x12: {kernel: work_32x12, minimal: integer}
      minimal_128x4: {kernel: work_128x4, minimal: integer}
      minimal_128x3: {kernel: work_128x3, minimal: integer}
      float_32x12: {kernel: work_32x12, minimal: float}
      float_128x4: {kernel: work_128x4, minimal: float}
      float_128x3: {kernel: work_128x3, minimal: float}
      mixed_32x12: {kernel: work_32x12, minimal: mixed}
      mixed_128x4: {kernel: work_128x4, minimal: mixed}
      mixed_128x3: {kernel: work_128x3, minimal: mixed}
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
  unequal-by-operations:
    effect: work_128x4.operations / work_32x12.operations
    at: {grid: 780}
figures:
- name: sms
  question: Do 128 threads with 4 terms take longer than 32 threads with 12?
  answered_by: [unequal-work-slower]
  where: {kernel: work_128x4, grid: 780}
  x: sms
  y_label: time over 32 threads
  relative_to: {kernel: work_32x12}
  slowdown: true
  labels:
    his counts, integer multiply-adds: {minimal: integer}
    his counts, float multiply-adds: {minimal: float}
    his counts, mixed integer instructions: {minimal: mixed}
    his PTX listing: {running: 1}
    his source: {}
- name: forms
  question: With the GT200's one scheduler and 8 resident blocks, does the form of the loop matter?
  answered_by: [unequal-work-slower]
  where: {kernel: work_128x4, imposed: 'one_scheduler+block_limit:8'}
  x: grid
  y_label: time over 32 threads
  relative_to: {kernel: work_32x12}
  slowdown: true
  labels:
    his counts, integer multiply-adds: {minimal: integer}
    his counts, float multiply-adds: {minimal: float}
    his counts, mixed integer instructions: {minimal: mixed}
    his PTX listing: {running: 1}
    his source: {}
- name: grids
  question: Which is slower, and does that depend on filling the card?
  answered_by: [unequal-work-slower, fix-equalises-time]
  where:
    kernel: [work_128x4, work_128x3]
    grid: [780, 3120, 12480, 320 * sm_count]
    minimal: integer
    sms: null
  x: grid
  y_label: time over 32 threads
  relative_to: {kernel: work_32x12}
  slowdown: true
  labels:
    128 threads, 4 terms: {kernel: work_128x4}
    128 threads, 3 terms: {kernel: work_128x3}
  literature: qa-work
- name: threads
  question: At equal total work, does the block size matter?
  answered_by: [fix-equalises-time]
  where: {kernel: work_equal}
  x: block
  labels:
    780 blocks: {grid: 780}
    enough blocks to fill the GPU: {}
  log_y: true
- name: occupancy
  question: How much occupancy does arithmetic need?
  answered_by: [occupancy-not-needed]
  where: {kernel: work_128x4, grid: 320 * sm_count, running: null, minimal: null, sms: null}
  labels:
    occupancy of at most 7%: {occupancy: 7}
    occupancy of at most 13%: {occupancy: 13}
    occupancy of at most 25%: {occupancy: 25}
    occupancy of at most 50%: {occupancy: 50}
    no limit: {}
tables:
- name: models
  caption: The two models beside the counters, at the published 780 blocks.
  where:
    kernel: [work_32x12, work_128x4, work_128x3]
    grid: 780
    sms: null
  columns: {"\xB5s": time, operations: operations, instructions a round: loop_instructions, 'warp instructions, model': modelled_instructions,
    counted: warp_instructions, branches: branches, occupancy (%): occupancy_percent}
- name: exhibits
  caption: What the compiler makes of the guarded forms.
  where:
    kernel: [work_original, work_guarded, work_phantom, work_diverging]
    sms: null
  columns: {"\xB5s": time, loops in the code: loops, instructions run a warp: instructions_per_warp, stores issued: store_instructions,
    store requests: store_requests, divergent branches: divergent_branches}
literature:
- source: qa-work
  at: {block: null, minimal: integer}
  relative_to: {kernel: work_32x12}
  metrics: {registers: registers, occupancy: occupancy_percent / 100, instructions: warp_instructions
      / 30, branches: branches / 30, divergent branches: divergent_branches, store requests: store_requests}
modelled: true
