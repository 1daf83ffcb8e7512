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
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
  sms: [8, 16, 0.23 * sm_count, 0.43 * sm_count, 0.61 * sm_count]
- kernel: reduce6
  grid: [64, fill]
  sms: [8, 16, 0.23 * sm_count, 0.43 * sm_count, 0.61 * sm_count]
- kernel: empty
  grid: [2^15, 2^14]
  sms: [null, 16]
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, grid_sync]
  dtype: f32
  n: 2^25
  protocol: sample
- kernel: [reduce6, reduce7, reduce8, reduce9]
  dtype: f32
  n: 2^25
  grid: 64
  protocol: sample
- {kernel: reduce6, dtype: f32, n: 2^25, grid: 16 * sm_count, protocol: sample}
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce5]
  n: [2^18, 2^20, 2^24, 2^25]
- kernel: reduce6
  n: [2^18, 2^20, 2^24, 2^25]
  grid: [64, fill]
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
  dtype: f32
  n: 2^25
  block: 256
- {kernel: reduce6, dtype: f32, n: 2^25, block: 256, grid: fill}
- kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
  n: 2^24
  block: 512
twin: {kernel: reduce0, n: 2^22}
claims:
- id: ladder-step-1
  says: Packed threads with no modulo are a gain.
  source: harris
  found_in: His kernel 2, slides 9 to 13.
  published: 2.33044
  label: 'Ladder step 1: no modulo, packed threads'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce0.time / reduce1.time, at_least: 1.03}
- id: ladder-step-2
  says: Sequential addressing is a gain.
  source: harris
  found_in: His kernel 3, slides 12 to 16.
  published: 2.00697
  label: 'Ladder step 2: no bank conflicts'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce1.time / reduce2.time, at_least: 1.03}
- id: ladder-step-3
  says: Adding during the load is a gain.
  source: harris
  found_in: His kernel 4, slides 17 to 19.
  published: 1.78446
  label: 'Ladder step 3: add while loading'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce2.time / reduce3.time, at_least: 1.03}
- id: ladder-step-4
  says: Finishing the last warp without barriers is a gain.
  source: harris
  found_in: His kernel 5, slides 20 to 23.
  published: 1.80037
  label: 'Ladder step 4: shuffle in the last warp'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce3.time / reduce4.time, at_least: 1.03}
- id: ladder-step-5
  says: Unrolling the whole tree is a gain.
  source: harris
  found_in: His kernel 6, slides 24 to 28.
  published: 1.40682
  label: 'Ladder step 5: unrolled tree'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  at: {dtype: i32, n: 2^22, protocol: cold}
  checks:
  - {effect: reduce4.time / reduce5.time, at_least: 1.03}
- id: ladder-step-6
  says: Many elements a thread, on a grid that fills the card, is a gain.
  source: harris
  found_in: His kernel 7, slides 29 to 34.
  published: 1.42164
  label: 'Ladder step 6: many elements a thread'
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  revised: decided on a filled grid, not at 64 blocks
  at: {dtype: i32, n: 2^22, protocol: cold}
  cases:
    filled: {kernel: reduce6, grid: fill}
  checks:
  - {effect: reduce5.time / filled.time, at_least: 1.03}
  checks_before:
  - {effect: reduce5.time / reduce6.time, at_least: 1.03}
- id: ladder-total
  says: The whole ladder is worth 30 times.
  source: harris
  found_in: The table of all seven kernels, slide 34.
  published: 30.0522
  label: The whole ladder
  observation: true
  source_card: {name: G80, sms: 16}
  stages:
  - {label: blocks stay resident, impose: resident_blocks, document: 'Its SM took 4 clocks to issue an
      instruction (the Guide, 5.2.3), so a block lived far longer than it took to start. No document gives
      the time of a start.'}
  - {label: loads are issued ahead, impose: loads_ahead, protocol: warm, document: 'About 10 warps hid
      its memory''s latency (the Guide, 5.2.3).'}
  - {label: one scheduler, impose: one_scheduler, document: 'Its SM had one warp scheduler (the Guide,
      F.3.1).'}
  - {label: slow multiply, impose: 'slow_multiply:3+slow_modulo:12', document: 'A 32-bit multiply took
      several instructions, and a modulo took tens, where later GPUs take under 20 (the Guide, 5.4.1).
      The Guide gives no exact counts, so 3 and 12 more are estimates.'}
  - {label: 16 bytes for each slot, impose: 'bytes_per_slot:16', document: '86.4 GB/s (Harris''s slides),
      over 16 SMs that issued once in 4 clocks at 1,350 MHz.'}
  revised: decided on a filled grid, not at 64 blocks
  at: {dtype: i32, n: 2^22, protocol: cold}
  cases:
    filled: {kernel: reduce6, grid: fill}
  checks:
  - {effect: reduce0.time / filled.time, near: 30.0}
  checks_before:
  - {effect: reduce0.time / reduce6.time, near: 30.0}
- id: sample-grid-is-stale
  says: The sample's default of 64 blocks is slower than a grid that fills the card.
  at: {dtype: i32, n: 2^22, protocol: cold}
  cases:
    filled: {kernel: reduce6, grid: fill}
  checks:
  - {effect: reduce6.time / filled.time, at_least: 1.03}
  - {effect: filled.occupancy_percent / reduce6.occupancy_percent, at_least: 1.03}
numbers:
  total-at-64:
    effect: reduce0.time / reduce6.time
    at: {dtype: i32, n: 2^22, protocol: cold}
  room:
    effect: 1 / reduce0.fraction_of_peak
    at: {dtype: i32, n: 2^22, protocol: cold}
  total-filled-large:
    effect: reduce0.time / filled.time
    at: {dtype: i32, n: 2^25}
    cases:
      filled: {kernel: reduce6, grid: fill}
  step-4-at-256:
    effect: reduce3.time / reduce4.time
    at: {dtype: f32, n: 2^25, block: 256}
  step-4-at-512:
    effect: reduce3.time / reduce4.time
    at: {n: 2^24, block: 512}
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
  question: How much does the ladder gain today, at Harris's setting?
  answered_by: [ladder-total]
  where:
  - dtype: i32
    n: 2^22
    protocol: cold
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
    sms: [null, 16]
  - dtype: i32
    n: 2^22
    protocol: cold
    kernel: reduce6
    grid: fill
    sms: [null, 16]
  x: kernel
  y_label: speed-up over the first kernel
  relative_to: {kernel: reduce0}
  log_y: true
  literature: harris
- name: sms
  question: How much of the ladder's worth comes back on fewer SMs?
  answered_by: [ladder-total]
  where:
  - dtype: i32
    n: 2^22
    protocol: cold
    kernel: [reduce1, reduce3, reduce4, reduce5]
  - {dtype: i32, n: 2^22, protocol: cold, kernel: reduce6}
  x: sms
  y_label: speed-up over the first kernel
  relative_to: {kernel: reduce0}
  labels:
    the first kernel: {kernel: reduce0}
    step 1, packed threads: {kernel: reduce1}
    step 2, sequential addressing: {kernel: reduce2}
    step 3, add during the load: {kernel: reduce3}
    step 4, last warp without barriers: {kernel: reduce4}
    step 5, unrolled tree: {kernel: reduce5}
    step 6, on 64 blocks: {kernel: reduce6, grid: 64}
    step 6, on a full grid: {kernel: reduce6}
  log_y: true
- name: cards
  question: What is each step worth, from card to card?
  answered_by: [ladder-step-4, ladder-step-5]
  where:
  - dtype: i32
    n: 2^22
    protocol: cold
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5]
    sms: [null, 16]
  - dtype: i32
    n: 2^22
    protocol: cold
    kernel: reduce6
    grid: fill
    sms: [null, 16]
  stepwise: true
  literature: [harris, liu, jhlee508, dhara, bbuf, r100001, sha-x2-nk, skepticista]
- name: sizes
  question: Does the order of the steps depend on size?
  answered_by: [ladder-step-6]
  where:
    dtype: i32
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce5, reduce6]
    block: 128
    sms: null
  x: n
  y: gb_per_s
  labels:
    the first kernel: {kernel: reduce0}
    step 1, packed threads: {kernel: reduce1}
    step 2, sequential addressing: {kernel: reduce2}
    step 3, add during the load: {kernel: reduce3}
    step 4, last warp without barriers: {kernel: reduce4}
    step 5, unrolled tree: {kernel: reduce5}
    step 6, on 64 blocks: {kernel: reduce6, grid: 64}
    step 6, on a full grid: {kernel: reduce6}
tables:
- name: counters
  caption: The ladder at Harris's setting. Counters are of the first launch.
  where:
    dtype: i32
    n: 2^22
    protocol: cold
    kernel: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, reduce6]
    sms: null
  columns: {"\xB5s": time, share of peak: fraction_of_peak, blocks: grid, warp instructions: warp_instructions,
    occupancy (%): occupancy_percent, DRAM bytes read: dram_bytes_read, registers: registers, spills: spill_instructions}
- name: staged
  caption: The first launch after the G80's last stage. Each count is for 32 elements. A slot is a clock
    of the one scheduler.
  where: {imposed: 'resident_blocks+loads_ahead+one_scheduler+slow_multiply:3+slow_modulo:12+bytes_per_slot:16'}
  columns: {"\xB5s": time, slots: 32 * active_clocks * sms / n, instructions: 32 * warp_instructions /
      n, 'of those, on the half-rate unit': 32 * alu_instructions / n, bank conflicts: 32 * bank_conflicts
      / n}
literature:
- source: harris
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: liu
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: bbuf
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: r100001
  at: {dtype: i32}
  relative_to: {kernel: reduce0}
- source: harris-chart
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: jhlee508
  relative_to: {kernel: reduce0}
- source: dhara
  relative_to: {kernel: reduce0}
- source: sha-x2-nk
  relative_to: {kernel: reduce0}
- source: skepticista
  at: {protocol: cold}
  relative_to: {kernel: reduce0}
- source: samples
  at: {protocol: sample}
  kernels: [reduce0, reduce1, reduce2, reduce3, reduce4, reduce5, reduce6, reduce7]
modelled: true
