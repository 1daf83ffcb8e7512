title: More threads, same work
question: Why were 128 threads with 4 terms slower than 32 threads with 12?

modelled: true

# There is no input: the grid sets the work. `running` is the loop as the asker's compiler made it.
# 26 divergent branches an SM, one for each of 780 / 30 blocks, point to a card of 30 SMs.
defaults: {dtype: i32, n: 0, grid: 780}

cases:
  - &three
    kernel: [work_32x12, work_128x4, work_128x3]
    params: {running: [null, 1]}
    counters: true
  - {<<: *three, counters: false, sms: [8, 16, 30, 56, 80]}
  - {<<: *three, counters: false, grid: [3120, 12480, 42240, fill]}
  - {kernel: work_equal, block: [32, 64, 128, 256, 512, 1024], grid: [780, 42240]}
  - {kernel: work_128x4, grid: 42240, params: {occupancy: [7, 13, 25, 50]}}
  - {kernel: work_128x4, grid: 42240, params: {occupancy: [null, 25]}, sms: 30}
  - {kernel: work_regrouped, block: 32, grid: 3120, sms: &both [null, 30]}
  - {kernel: work_regrouped, block: 128, sms: *both}
  - {kernel: empty, block: 128, grid: [1, 780, 3120, 12480, 42240]}
  - {kernel: empty, block: 128, grid: [1, 780], sms: 30}
  - {kernel: [work_original, work_guarded, work_phantom, work_diverging], sms: *both, counters: true}
  - {kernel: work_diverging, params: {together: 1}, sms: *both, counters: true}
  - {kernel: wide_loads, dtype: f32, bytes: 1 GiB, block: 256, grid: fill, params: {occupancy: [50, 100]}, sms: *both}

twin: {kernel: work_128x4, grid: 42240}

models:
  terms: 12 if kernel == 'work_32x12' else 4 if kernel == 'work_128x4' else 3
  # The answer's model: three operations a term.
  operations: grid * block * 800 * terms * 3
  # The asker's PTX suggests another: what the compiled loop issues.
  modelled_instructions: grid * block // 32 * 800 * loop_instructions
  # Sees lanes that leave by a predicated exit, which is no branch.
  idle_lanes: 32 * warp_instructions - thread_instructions

claims:
  - id: unequal-work-slower
    source: qa-work
    found_in: The question's two times, and the third answer.
    published: 1.60
    source_card: &gt200 {name: GT200, sms: 30}
    revised: both compiled forms of the loop are timed
    says: 128 threads with 4 terms are slower than 32 with 12.
    at: &published {grid: 780}
    cases: &running
      running_32x12: {kernel: work_32x12, running: 1}
      running_128x4: {kernel: work_128x4, running: 1}
      running_128x3: {kernel: work_128x3, running: 1}
    checks:
      - {effect: running_128x4.time / running_32x12.time, at_least: 1.03}
      - {effect: work_128x4.time / work_32x12.time, at_least: 1.03}
  - id: unequal-work-more-instructions
    source: qa-work
    found_in: The question's counts, and the third answer.
    published: 1.868
    source_card: *gt200
    says: They also run more instructions.
    at: *published
    cases: *running
    checks:
      - {effect: running_128x4.warp_instructions / running_32x12.warp_instructions, at_least: 1.03}
      - {effect: work_128x4.warp_instructions / work_32x12.warp_instructions, at_least: 1.03}
  - id: fix-equalises-time
    source: qa-work
    found_in: The third answer's last paragraph.
    source_card: *gt200
    revised: both compiled forms of the loop are timed
    says: 128 threads with 3 terms take the same time as 32 with 12.
    at: *published
    cases: *running
    checks:
      - {effect: running_128x3.time / running_32x12.time, near: 1}
      - {effect: work_128x3.time / work_32x12.time, near: 1}
  - id: occupancy-not-needed
    source: qa-work
    found_in: The second answer's first sentence; a quarter is the asker's occupancy.
    source_card: *gt200
    says: Arithmetic alone reaches full speed at a quarter of full occupancy.
    at: {kernel: work_128x4, grid: 42240}
    cases: {low: {occupancy: 25}, full: {occupancy: null}}
    checks:
      - {effect: low.time / full.time, near: 1}
      - {effect: low.occupancy_percent / full.occupancy_percent, at_most: 0.33, control: true}
  - id: half-occupancy-suffices
    source: qa-work
    found_in: The second answer's first paragraph.
    source_card: *gt200
    says: With efficient loads, half of full occupancy reaches full speed.
    at: {kernel: wide_loads}
    cases: {half: {occupancy: 50}, full: {occupancy: 100}}
    checks:
      - {effect: half.time / full.time, at_most: 1.1}
      - {effect: half.occupancy_percent / full.occupancy_percent, near: 0.5, control: true}
  - id: fewer-larger-blocks
    source: qa-work
    found_in: The second answer's second paragraph.
    source_card: *gt200
    says: The same threads are faster in fewer and larger blocks.
    at: {kernel: work_regrouped}
    cases: {small: {block: 32}, large: {block: 128}}
    checks: [{effect: small.time / large.time, at_least: 1.03}]
  - id: branches-follow-warps
    source: qa-work
    found_in: The question's counts, and the second answer on branching.
    published: 3.996
    source_card: *gt200
    says: The branches are the loop's, so four times the warps run four times as many.
    at: *published
    checks:
      - {effect: work_128x4.branches / work_32x12.branches, near: 4}
      - {effect: work_32x12.branches / work_32x12.warps, near: 800}
  - id: loop-does-not-diverge
    source: qa-work
    found_in: The second answer, on branching.
    source_card: *gt200
    says: The loop's branch never diverges.
    at: *published
    checks:
      - {effect: work_32x12.divergent_branches + work_128x4.divergent_branches, at_most: 0}
      - &diverges
        {effect: work_diverging.divergent_branches / work_diverging.grid, at_least: 1, control: true}
  - id: rare-divergence-is-free
    source: qa-work
    found_in: The second answer, on branching.
    source_card: *gt200
    says: One divergent branch a block, among so many instructions, does not change the time.
    cases: {agreeing: {kernel: work_diverging, together: 1}}
    checks:
      - {effect: work_diverging.time / agreeing.time, near: 1}
      - *diverges
      - {effect: agreeing.divergent_branches, at_most: 0, control: true}
  - id: last-line-diverges
    source: qa-work
    found_in: The first answer's second point.
    source_card: *gt200
    revised: idle lanes count as well as divergent branches
    says: The guarded store at the end diverges.
    checks:
      - {effect: (work_guarded.divergent_branches + work_guarded.idle_lanes) / work_guarded.grid, at_least: 1}
      - *diverges
      - {effect: work_diverging.idle_lanes / work_diverging.grid, at_least: 1, control: true}
  - id: block-launch-negligible
    source: qa-work
    found_in: The second answer's second paragraph.
    source_card: *gt200
    says: Starting the blocks costs little beside running them.
    at: *published
    cases: {one_block: {kernel: empty, grid: 1}}
    checks:
      - effect: (empty.time - one_block.time) / work_128x4.time
        scale: difference
        at_most: 0.1
  - id: guard-keeps-work
    source: qa-work
    found_in: The asker's note under the listing.
    source_card: *gt200
    says: Storing only when the thread index is -1 keeps the compiler from removing the work.
    checks:
      # A loop that runs its 800 rounds issues at least as many instructions.
      - {effect: work_guarded.instructions_per_warp, at_least: 800}
      - {effect: work_guarded.loops, at_least: 1}
      - {effect: work_32x12.instructions_per_warp, at: *published, at_least: 800, control: true}
  - id: phantom-stores
    source: qa-work
    found_in: The first answer's third point, and the end of the second.
    source_card: *gt200
    says: A store that never executes still counts as a request.
    checks:
      - {effect: work_phantom.store_requests / work_phantom.warps, at_least: 1}
      - {effect: work_phantom.store_instructions / work_phantom.warps, at_least: 1, control: true}
      - {effect: work_32x12.store_requests / work_32x12.warps, at: *published, at_least: 1, control: true}

numbers:
  unequal-filled: {effect: work_128x4.time / work_32x12.time, at: &filled {grid: 42240}}
  running-filled: {effect: running_128x4.time / running_32x12.time, at: *filled, cases: *running}
  fix-filled: {effect: work_128x3.time / work_32x12.time, at: *filled}
  running-fix-filled: {effect: running_128x3.time / running_32x12.time, at: *filled, cases: *running}
  unequal-by-operations: {effect: work_128x4.operations / work_32x12.operations, at: *published}

figures:
  - name: sms
    question: How many times as long do 128 threads with 4 terms take, by the number of SMs?
    answered_by: [unequal-work-slower]
    where: {kernel: work_32x12, grid: 780}
    x: sms
    relative_to: {kernel: work_128x4}
  - name: grids
    question: Which is slower, and does that depend on filling the card?
    answered_by: [unequal-work-slower, fix-equalises-time]
    where: {kernel: [work_128x4, work_128x3], grid: [780, 3120, 12480, 42240], occupancy: null, sms: null}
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
    where: {kernel: work_128x4, grid: 42240, running: null, sms: null}

tables:
  - name: models
    caption: The two models beside the counters, at the published 780 blocks.
    where: {kernel: [work_32x12, work_128x4, work_128x3], grid: 780, sms: null}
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
    where: {kernel: [work_original, work_guarded, work_phantom, work_diverging], sms: null}
    columns:
      µs: time
      loops in the code: loops
      instructions run a warp: instructions_per_warp
      stores issued: store_instructions
      store requests: store_requests
      divergent branches: divergent_branches

literature:
  - source: qa-work
    at: {block: null, running: 1} # each kernel fixes its own block
    relative_to: {kernel: work_32x12}
    metrics:
      registers: registers
      occupancy: occupancy_percent / 100
      instructions: warp_instructions
      branches: branches
      divergent branches: divergent_branches
      store requests: store_requests
