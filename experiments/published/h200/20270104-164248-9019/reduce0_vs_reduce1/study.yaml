title: Modulo or divergence
question: reduce1 drops the modulo and packs the working threads together. Which one pays?
defaults: {dtype: i32, n: 2^25}
cases:
- kernel: [reduce0, reduce0_mask, reduce1_modulo, reduce1, reduce1_padded, reduce2]
  block: 256
  counters: true
- kernel: [reduce0, reduce0_mask, reduce1_modulo, reduce1, reduce1_padded, reduce2]
  block: [128, 256, 512, 1024]
- kernel: empty
  block: [128, 256, 512, 1024]
- kernel: [reduce0_shift, reduce0_unrolled, reduce0_branch, reduce1_branch]
  block: 256
  counters: true
- kernel: [reduce0_branch, reduce1_branch]
  n: 2^22
  block: 128
  sms: 16
  protocol: warm
  imposed: [null, resident_blocks+loads_ahead+one_scheduler]
- kernel: limit_chain
  n: 0
  block: 256
  grid: fill
  params:
    repeats: 16384
    lanes: [1, 32]
- kernel: limit_chain
  n: 0
  block: 256
  grid: fill
  params:
    repeats: [8192, 16384]
    shared: 1
    lanes: [1, 32]
- kernel: limit_chain
  n: 0
  block: 32
  grid: 1
  params:
    repeats: [524288, 1048576]
    clock: 1
models: {scattered_warp_steps: 'sum([min(block // 32, block // 2^(s + 1)) for s in range(log2(block))])',
  packed_warp_steps: 'sum([ceil(block / 2^(s + 1) / 32) for s in range(log2(block))])', modelled_warp_steps: scattered_warp_steps
    if 'reduce0' in kernel else packed_warp_steps, counted_warp_steps: (ideal_shared_wavefronts - warps
    - grid) / 3 / grid, steps_by_stores: (shared_stores - warps) / grid}
claims:
- id: modulo-costs
  says: Replacing the modulo by a mask is faster.
  source: qa-modulo
  found_in: The answer's first part, on the cost of division.
  at: {block: 256}
  checks:
  - {effect: reduce0.time / reduce0_mask.time, at_least: 1.03}
  - {effect: reduce0.warp_instructions / reduce0_mask.warp_instructions, at_least: 1.03}
- id: packing-helps
  says: With no modulo in either, packed threads beat scattered ones, at least when padded against bank
    conflicts.
  source: qa-modulo
  found_in: The answer's second part, on productive warps.
  revised: bank conflicts are set aside, as the answer does
  at: {block: 256}
  checks:
  - {effect: 'most(reduce0_mask.time / reduce1.time, reduce0_mask.time / reduce1_padded.time)', at_least: 1.03}
  checks_before:
  - {effect: reduce0_mask.time / reduce1.time, at_least: 1.03}
- id: packing-helps-more-on-one-scheduler
  says: Where idle warps skip the addition, packing gains more on an SM that runs one warp at a time.
  source: qa-modulo
  found_in: The asker's guess about an SM with eight cores.
  at: {n: 2^22, block: 128, protocol: warm, sms: 16}
  cases:
    scattered: {kernel: reduce0_branch, imposed: resident_blocks+loads_ahead+one_scheduler}
    packed: {kernel: reduce1_branch, imposed: resident_blocks+loads_ahead+one_scheduler}
  checks:
  - {effect: (scattered.time / packed.time) / (reduce0_branch.time / reduce1_branch.time), at_least: 1.03}
  - {effect: packed.busiest_scheduler_instructions * packed.sms / packed.warp_instructions, at_least: 0.7,
    control: true}
- id: compiler-removes-modulo
  says: The modulo can be written so that the compiler sees a power of two and drops the division.
  source: qa-modulo
  found_in: The answer's first part, before it gives the mask.
  revised: other ways to write the modulo are tried
  at: {block: 256}
  checks:
  - {effect: 'least(reduce0_shift.divisions, reduce0_unrolled.divisions)', at_most: 0.0}
  - {effect: reduce0.divisions, at_least: 1.0, control: true}
  checks_before:
  - {effect: reduce0.loop_divisions, at_most: 0.0}
- id: fewer-productive-warps
  says: Packed threads leave fewer warps with an addition to make.
  source: qa-modulo
  found_in: The answer, where it counts productive warps in the two kernels.
  revised: the count is judged apart from what is inferred from it, and by an exact counter
  at: {block: 256}
  checks:
  - {effect: reduce0_mask.counted_warp_steps / reduce1.counted_warp_steps, at_least: 1.03}
  checks_before:
  - {effect: reduce0_mask.warp_instructions / reduce1.warp_instructions, at_least: 1.03}
  - {effect: reduce0_mask.steps_by_stores / reduce1.steps_by_stores, at_least: 1.03}
- id: skipping-saves-instructions
  says: In reduce1 whole warps skip the addition, so fewer instructions run.
  source: qa-modulo
  found_in: The answer's inference from the Fermi whitepaper, as it bears on the two samples.
  at: {block: 256}
  checks:
  - {effect: reduce0_mask.warp_instructions / reduce1.warp_instructions, at_least: 1.03}
  - {effect: reduce0_branch.warp_instructions / reduce1_branch.warp_instructions, at_least: 1.03, control: true}
- id: branching-saves-instructions
  says: If the code is arranged so that whole warps do skip the addition, fewer instructions run.
  source: qa-modulo
  found_in: The same inference, as the condition that it states.
  at: {block: 256}
  checks:
  - {effect: reduce0_branch.warp_instructions / reduce1_branch.warp_instructions, at_least: 1.03}
- id: scattered-takes-more-turns
  says: Bank conflicts aside, scattered threads take more wavefronts at shared memory than packed ones.
  source: qa-modulo
  found_in: The answer's last paragraph.
  at: {block: 256}
  checks:
  - {effect: reduce0.shared_wavefronts / reduce1_padded.shared_wavefronts, at_least: 1.03}
- id: one-lane-costs-a-warp
  says: An instruction takes as long with one active lane as with 32.
  source: qa-modulo
  found_in: The answer's assumption from the warp schedulers.
  at: {kernel: limit_chain, repeats: 16384}
  cases:
    one: {lanes: 1}
    all: {lanes: 32}
    one_shared: {lanes: 1, shared: 1}
    all_shared: {lanes: 32, shared: 1}
  checks:
  - {effect: one.time / all.time, near: 1.0}
  - {effect: one_shared.time / all_shared.time, near: 1.0}
  - {effect: all.thread_instructions / one.thread_instructions, near: 32.0, control: true}
- id: one-warp-per-cycle
  says: An SM's shared memory serves no more than one warp a cycle.
  source: qa-modulo
  found_in: The answer's last two paragraphs.
  revised: it is judged as the upper limit that the source states, not as a rate that is reached
  at: {kernel: limit_chain}
  cases:
    long: {shared: 1, lanes: 32, repeats: 16384}
    short: {shared: 1, lanes: 32, repeats: 8192}
    arithmetic: {lanes: 32, repeats: 16384}
    spin: {clock: 1, repeats: 1048576}
    half_spin: {clock: 1, repeats: 524288}
  checks:
  - {effect: ((long.shared_loads - short.shared_loads) / long.sm_count / (long.time - short.time)) / ((spin.repeats
      - half_spin.repeats) / (spin.time - half_spin.time)), at_most: 1.1}
  - {effect: long.shared_loads / short.shared_loads, near: 2.0, control: true}
  - {effect: (arithmetic.warp_instructions / arithmetic.sm_count / arithmetic.time) / ((spin.repeats -
      half_spin.repeats) / (spin.time - half_spin.time)), at_least: 1.1, control: true}
  checks_before:
  - {effect: ((long.shared_loads - short.shared_loads) / long.sm_count / (long.time - short.time)) / ((spin.repeats
      - half_spin.repeats) / (spin.time - half_spin.time)), near: 1.0}
  - {effect: long.shared_loads / short.shared_loads, near: 2.0, control: true}
- id: packed-bank-conflicts
  says: reduce1 has bank conflicts and reduce2 has none.
  source: qa-modulo
  found_in: The question's account of version 2, and the answer's last sentence.
  at: {block: 256}
  checks:
  - {effect: reduce1.excess_wavefronts / reduce1.grid, at_least: 1.0}
  - {effect: reduce2.excess_wavefronts, at_most: 0.0}
- id: sequential-no-divergence
  says: reduce2 has no divergent branch.
  source: qa-modulo
  found_in: The sample's comment, which the question quotes at its end.
  revised: a control that diverges was added
  at: {block: 256}
  checks:
  - {effect: reduce2.divergent_branches / reduce2.grid, at_most: 0.0}
  - {effect: reduce0_branch.divergent_branches / reduce0_branch.grid, at_least: 1.0, control: true}
  checks_before:
  - {effect: reduce2.divergent_branches / reduce2.grid, at_most: 0.0}
- id: sequential-idle-lanes
  says: In reduce2, warps that add still have idle lanes.
  source: qa-modulo
  found_in: The asker's doubt about that comment.
  revised: the steps are taken from an exact counter
  at: {block: 256}
  checks:
  - {effect: 32 * reduce2.counted_warp_steps / (reduce2.block - 1), at_least: 1.03}
  - {effect: reduce0_mask.counted_warp_steps / reduce2.counted_warp_steps, at_least: 1.03, control: true}
  checks_before:
  - {effect: 32 * reduce2.steps_by_stores / (reduce2.block - 1), at_least: 1.03}
  - {effect: reduce0_mask.steps_by_stores / reduce2.steps_by_stores, at_least: 1.03, control: true}
numbers:
  both-changes:
    effect: reduce0.time / reduce1.time
    at: {block: 256}
  packing-with-conflicts:
    effect: reduce0_mask.time / reduce1.time
    at: {block: 256}
  packing-in-sequence:
    effect: reduce0_mask.time / reduce2.time
    at: {block: 256}
  turns-with-conflicts:
    effect: reduce0.shared_wavefronts / reduce1.shared_wavefronts
    at: {block: 256}
  shift-gain:
    effect: reduce0.time / reduce0_shift.time
    at: {block: 256}
  branching-on-one-scheduler:
    effect: reduce0_branch.time / reduce1_branch.time
    at: {n: 2^22, block: 128, protocol: warm, sms: 16, imposed: resident_blocks+loads_ahead+one_scheduler}
  branching-on-four-schedulers:
    effect: reduce0_branch.time / reduce1_branch.time
    at: {n: 2^22, block: 128, protocol: warm, sms: 16}
  packing-with-branches:
    effect: reduce0_branch.time / reduce1_branch.time
    at: {block: 256}
figures:
- name: blocks
  question: Which of the two changes saves the time?
  answered_by: [modulo-costs, packing-helps]
  where:
  - kernel: [reduce0, reduce0_mask, reduce1_modulo, reduce1, reduce1_padded, reduce2]
  - {kernel: empty}
  x: block
  labels:
    scattered, with the modulo (reduce0): {kernel: reduce0}
    packed, with a modulo: {kernel: reduce1_modulo}
    packed (reduce1): {kernel: reduce1}
    packed and padded: {kernel: reduce1_padded}
    scattered, with a bit mask: {kernel: reduce0_mask}
    sequential addressing (reduce2): {kernel: reduce2}
    an empty kernel: {kernel: empty}
tables:
- name: counters
  caption: The two-by-two and its neighbours at 256 threads. Steps, conflicts and branches are a block's.
  where:
  - kernel: [reduce0, reduce0_mask, reduce1_modulo, reduce1, reduce1_padded, reduce2]
    block: 256
  - kernel: [reduce0_shift, reduce0_unrolled, reduce0_branch, reduce1_branch]
    block: 256
  columns: {"\xB5s": time, divisions: divisions, instructions a warp: instructions_per_warp, 'warp steps, model': modelled_warp_steps,
    'warp steps, counted': counted_warp_steps, excess wavefronts: excess_wavefronts / grid, raw bank conflicts: bank_conflicts
      / grid, divergent branches: divergent_branches / grid, working lanes: working_threads_per_instruction}
modelled: true
