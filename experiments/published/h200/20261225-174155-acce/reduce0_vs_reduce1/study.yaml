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
models: {scattered_warp_steps: 'sum([min(block // 32, block // 2^(s + 1)) for s in range(log2(block))])',
  packed_warp_steps: 'sum([ceil(block / 2^(s + 1) / 32) for s in range(log2(block))])', modelled_warp_steps: scattered_warp_steps
    if 'reduce0' in kernel else packed_warp_steps, counted_warp_steps: (shared_stores - warps) / grid}
claims:
- id: modulo-costs
  says: Replacing the modulo by a mask is faster.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce0.time / reduce0_mask.time, at_least: 1.03}
  - {effect: reduce0.warp_instructions / reduce0_mask.warp_instructions, at_least: 1.03}
- id: packing-helps
  says: With no modulo in either, packed threads beat scattered ones.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce0_mask.time / reduce1.time, at_least: 1.03}
- id: compiler-removes-modulo
  says: The compiler turns this modulo into a mask by itself.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce0.loop_divisions, at_most: 0.0}
- id: fewer-productive-warps
  says: Packing lets whole warps skip the addition, so fewer warp instructions run.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce0_mask.warp_instructions / reduce1.warp_instructions, at_least: 1.03}
  - {effect: reduce0_mask.counted_warp_steps / reduce1.counted_warp_steps, at_least: 1.03}
- id: packed-bank-conflicts
  says: reduce1 has bank conflicts and reduce2 has none.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce1.excess_wavefronts / reduce1.grid, at_least: 1.0}
  - {effect: reduce2.excess_wavefronts, at_most: 0.0}
- id: sequential-no-divergence
  says: reduce2 has no divergent branch.
  source: qa-modulo
  at: {block: 256}
  checks:
  - {effect: reduce2.divergent_branches / reduce2.grid, at_most: 0.0}
numbers:
  both-changes:
    effect: reduce0.time / reduce1.time
    at: {block: 256}
  working-lanes:
    effect: reduce2.working_threads_per_instruction
    at: {block: 256}
figures:
- name: blocks
  question: Which of the two changes saves the time?
  answered_by: [modulo-costs, packing-helps]
  x: block
tables:
- name: counters
  caption: The two-by-two and its neighbours at 256 threads. Steps, conflicts and branches are a block's.
  where:
    kernel: [reduce0, reduce0_mask, reduce1_modulo, reduce1, reduce1_padded, reduce2]
    block: 256
  columns: {"\xB5s": time, divisions in loop: loop_divisions, instructions a warp: instructions_per_warp,
    'warp steps, model': modelled_warp_steps, 'warp steps, counted': counted_warp_steps, excess wavefronts: excess_wavefronts
      / grid, raw bank conflicts: bank_conflicts / grid, divergent branches: divergent_branches / grid,
    working lanes: working_threads_per_instruction}
