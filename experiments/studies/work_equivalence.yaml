title: More threads, same work
question: Why were 128 threads with 4 terms slower than 32 threads with 12?

# There is no input: the grid sets the work.
defaults: {dtype: i32, n: 0, grid: 780}

cases:
  - {kernel: &three [work_32x12, work_128x4, work_128x3], counters: true}
  - {kernel: *three, grid: [3120, 12480, 42240, fill]}
  - {kernel: work_equal, block: [32, 64, 128, 256, 512, 1024], grid: [780, 42240]}
  - {kernel: work_128x4, grid: 42240, params: {occupancy: [7, 13, 25, 50]}}
  - {kernel: empty, block: 128, grid: [1, 780, 3120, 12480, 42240]}
  - {kernel: [work_original, work_guarded, work_phantom], counters: true}

twin: {kernel: work_128x4, grid: 42240}

models:
  terms: 12 if kernel == 'work_32x12' else 4 if kernel == 'work_128x4' else 3
  # The answer's model: three operations a term.
  operations: grid * block * 800 * terms * 3
  # The asker's PTX suggests another: what the compiled loop issues.
  modelled_instructions: grid * block // 32 * 800 * loop_instructions

claims:
  - id: unequal-work-slower
    source: qa-work
    says: 128 threads with 4 terms are slower than 32 with 12.
    at: &published {grid: 780}
    checks: [{effect: work_128x4.time / work_32x12.time, at_least: 1.03}]
  - id: fix-equalises-time
    source: qa-work
    says: 128 threads with 3 terms take the same time as 32 with 12.
    at: *published
    checks: [{effect: work_128x3.time / work_32x12.time, near: 1}]
  - id: occupancy-not-needed
    source: qa-work
    says: Arithmetic alone reaches full speed at a quarter of full occupancy.
    at: {kernel: work_128x4, grid: 42240}
    cases: {low: {occupancy: 25}, full: {occupancy: null}}
    checks:
      - {effect: low.time / full.time, near: 1}
      - {effect: low.occupancy_percent / full.occupancy_percent, at_most: 0.33}
  - id: branches-follow-warps
    source: qa-work
    says: The branches are the loop's, so four times the warps run four times as many.
    at: *published
    checks:
      - {effect: work_128x4.branches / work_32x12.branches, near: 4}
      - {effect: work_32x12.branches / work_32x12.warps, near: 800}
  - id: loop-does-not-diverge
    source: qa-work
    says: The loop's branch never diverges.
    at: *published
    checks: [{effect: work_32x12.divergent_branches + work_128x4.divergent_branches, at_most: 0}]
  - id: block-launch-negligible
    source: qa-work
    says: Starting the blocks costs little beside running them.
    at: *published
    cases: {one_block: {kernel: empty, grid: 1}}
    checks:
      - effect: (empty.time - one_block.time) / work_128x4.time
        scale: difference
        at_most: 0.1
  - id: guard-keeps-work
    source: qa-work
    says: Storing only when the thread index is -1 keeps the compiler from removing the work.
    checks:
      # A loop that runs its 800 rounds issues at least as many instructions.
      - {effect: work_guarded.instructions_per_warp, at_least: 800}
      - {effect: work_guarded.loops, at_least: 1}
  - id: phantom-stores
    source: qa-work
    says: A store that never executes still counts as a request.
    checks:
      - {effect: work_phantom.store_requests / work_phantom.warps, at_least: 1}
      - {effect: work_phantom.store_instructions / work_phantom.warps, at_least: 1}

numbers:
  unequal-filled: {effect: work_128x4.time / work_32x12.time, at: &filled {grid: 42240}}
  fix-filled: {effect: work_128x3.time / work_32x12.time, at: *filled}
  unequal-by-operations: {effect: work_128x4.operations / work_32x12.operations, at: *published}
  unequal-by-instructions:
    effect: work_128x4.modelled_instructions / work_32x12.modelled_instructions
    at: *published
  fix-by-instructions:
    effect: work_128x3.modelled_instructions / work_32x12.modelled_instructions
    at: *published

figures:
  - name: grids
    question: Which is slower, and does that depend on filling the card?
    answered_by: [unequal-work-slower, fix-equalises-time]
    where: {kernel: [work_128x4, work_128x3], grid: [780, 3120, 12480, 42240], variant: ""}
    x: grid
    relative_to: {kernel: work_32x12}
    literature: qa-work
  - name: threads
    question: At equal total work, does the block size matter?
    answered_by: [fix-equalises-time]
    where: {kernel: work_equal}
    x: block
    log_y: true
  - name: occupancy
    question: How much occupancy does arithmetic need?
    answered_by: [occupancy-not-needed]
    where: {kernel: work_128x4, grid: 42240}

tables:
  - name: models
    caption: The two models beside the counters, at the published 780 blocks.
    where: {kernel: *three, grid: 780}
    columns:
      µs: time
      operations: operations
      instructions a round: loop_instructions
      warp instructions, model: modelled_instructions
      counted: warp_instructions
      branches: branches
      occupancy (%): occupancy_percent
  - name: exhibits
    caption: What the compiler makes of the guarded forms.
    where: {kernel: [work_original, work_guarded, work_phantom]}
    columns:
      µs: time
      loops in the code: loops
      instructions run a warp: instructions_per_warp
      stores issued: store_instructions
      store requests: store_requests

literature:
  - source: qa-work
    at: {block: null} # each kernel fixes its own
    relative_to: {kernel: work_32x12}
    metrics:
      registers: registers
      occupancy: occupancy_percent / 100
      instructions: warp_instructions
      branches: branches
      divergent branches: divergent_branches
      store requests: store_requests
