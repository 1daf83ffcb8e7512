title: The ladder
question: Is each step of Harris's ladder still a gain, and is the whole still 30 times?
defaults: {dtype: i32, n: 2^22, block: 128, input: samples}
cases:
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
  counters: true
- kernel: [reduce6, reduce7, reduce8, reduce9]
  grid: [64, fill]
  counters: true
- {kernel: grid_sync}
- kernel: empty
  grid: [2^15, 2^14]
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, grid_sync]
  dtype: f32
  n: 2^25
  protocol: sample
- kernel: [reduce6, reduce7, reduce8, reduce9]
  dtype: f32
  n: 2^25
  grid: 64
  protocol: sample
- {kernel: reduce6, dtype: f32, n: 2^25, grid: 2112, protocol: sample}
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce5]
  n: [2^18, 2^20, 2^24, 2^25]
- kernel: reduce6
  n: [2^18, 2^20, 2^24, 2^25]
  grid: [64, fill]
twin: {kernel: reduce0, n: 2^22}
claims:
- id: ladder-step-1
  says: Packed threads with no modulo are a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce0.time / reduce1.time, at_least: 1.03}
- id: ladder-step-2
  says: Sequential addressing is a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce1.time / reduce2.time, at_least: 1.03}
- id: ladder-step-3
  says: Adding during the load is a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce2.time / reduce3.time, at_least: 1.03}
- id: ladder-step-4
  says: Finishing the last warp without barriers is a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce3.time / reduce4.time, at_least: 1.03}
- id: ladder-step-5
  says: Unrolling the whole tree is a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce4.time / reduce5.time, at_least: 1.03}
- id: ladder-step-6
  says: Many elements a thread, at the sample's 64 blocks, is a gain.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce5.time / reduce6.time, at_least: 1.03}
- id: ladder-total
  says: The whole ladder is worth 30 times.
  source: harris
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce0.time / reduce6.time, near: 30.0}
numbers:
  step-6-filled:
    effect: reduce5.time / filled.time
    at: {dtype: i32, n: 2^22, protocol: cold}
    cases:
      filled: {kernel: reduce6, grid: fill}
  total-filled:
    effect: reduce0.time / filled.time
    at: {dtype: i32, n: 2^22, protocol: cold}
    cases:
      filled: {kernel: reduce6, grid: fill}
  total-filled-large:
    effect: reduce0.time / filled.time
    at: {dtype: i32, n: 2^25}
    cases:
      filled: {kernel: reduce6, grid: fill}
  block-start-share:
    effect: (twice.time - floor.time) / reduce5.time
    at: {dtype: i32, n: 2^22, protocol: cold}
    cases:
      floor: {kernel: empty, grid: 2^14}
      twice: {kernel: empty, grid: 2^15}
  occupancy-at-64:
    effect: reduce6.occupancy_percent
    at: {dtype: i32, n: 2^22, protocol: cold}
figures:
- name: steps
  question: How much faster than reduce0 is each step, at Harris's setting?
  answered_by: [ladder-total]
  where: {dtype: i32, n: 2^22, protocol: cold}
  relative_to: {kernel: reduce0}
  literature: harris
- name: sizes
  question: Does the order of the steps depend on size?
  answered_by: [ladder-step-6]
  where:
    dtype: i32
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce5, reduce6]
  x: n
  y: gb_per_s
tables:
- name: counters
  caption: The ladder at Harris's setting. Counters are of the first launch.
  where:
    dtype: i32
    n: 2^22
    protocol: cold
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, reduce6]
  columns: {"\xB5s": time, share of peak: fraction_of_peak, blocks: grid, warp instructions: warp_instructions,
    occupancy (%): occupancy_percent, DRAM bytes read: dram_bytes_read, registers: registers, spills: spill_instructions}
literature:
- source: harris
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: samples
  at: {protocol: sample}
  kernels: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, reduce6, reduce7]
