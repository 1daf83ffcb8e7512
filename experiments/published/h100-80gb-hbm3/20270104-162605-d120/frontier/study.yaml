title: The tuned reduction
question: How close to just reading the input can a reduction get, and how far past CUB?
defaults:
  bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB, 2^log2(memory_bytes
      / 2))']
cases:
- kernel: [tuned, cub, read_floor]
  protocol: [cold, warm]
- kernel: [tuned, cub]
  protocol: [back_to_back, graph]
- kernel: read_floor
  bytes: [1 GiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
  params: {threads: 256, loads: 1}
- kernel: [cub, cub_atomic]
  cccl: newest
- kernel: [tuned, cub, thrust]
  bytes: [4 KiB, 64 KiB, 1 MiB, 16 MiB, 256 MiB, 1 GiB]
  protocol: sample
- kernel: [tuned, cub, read_floor]
  bytes: 1 GiB
  counters: true
- kernel: [tuned, cub]
  op: [sum, min, max]
  dtype: [i8, u8, i32, u32, i64, f16, bf16, f32, f64]
  bytes: [4 KiB, 64 KiB, 1 MiB, 16 MiB, 256 MiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
- kernel: cub
  op: [sum, min, max]
  dtype: [i8, u8, i32, u32, i64, f16, bf16, f32, f64]
  bytes: [4 KiB, 64 KiB, 1 MiB, 16 MiB, 256 MiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
  cccl: newest
- kernel: tuned
  op: [sum, min, max]
  dtype: [i8, u8, i32, u32, i64, f16, bf16, f32, f64]
  bytes: 1 GiB
- kernel: [tuned, cub]
  dtype: [i8, f16, f32, f64]
  bytes: [1000, 23000, 90008, 333000, 3000008, 50000008, 400000008]
  offset: [0, 1]
- kernel: cub
  dtype: [i8, f16, f32, f64]
  bytes: [1000, 23000, 90008, 333000, 3000008, 50000008, 400000008]
  offset: [0, 1]
  cccl: newest
- kernel: [tuned, cub]
  bytes: 128 MiB
- {kernel: cub, bytes: 128 MiB, cccl: newest}
- kernel: [tuned_two_launches, tuned_fenced, tuned_late_ticket, tuned_bulk]
  bytes: [64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB]
- kernel: tuned
  bytes: [64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB]
  params: {cluster: 0}
- kernel: tuned
  params: {threads: 256, blocks: 1024, cluster: 0}
- kernel: tuned_packed
  dtype: u8
  bytes: [1 MiB, 16 MiB]
- kernel: tuned_one_policy
  bytes: [1 GiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
  protocol: [cold, warm]
  params:
    evict_first: [0, 1]
twin: {kernel: tuned, dtype: f32, op: sum, bytes: 256 MiB}
claims:
- id: tuned-beats-cub
  says: On f32 sums from 4 KiB to 4 GiB, tuned averages at least 1.18 times CUB's speed.
  at:
    dtype: f32
    op: sum
    protocol: cold
    bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
        2^log2(memory_bytes / 2))']
  cases:
    newest: {kernel: cub, cccl: newest}
    floor: {kernel: read_floor, dtype: f32, op: sum}
    other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
  checks:
  - effect: geomean(cub.time / tuned.time)
    across: [bytes]
    at_least: 1.18
  - effect: geomean(newest.time / tuned.time)
    across: [bytes]
    at_least: 1.18
- id: second-launch-costs
  says: At middle sizes CUB makes a second launch, and our own loads are slower with one too.
  at:
    dtype: f32
    op: sum
    protocol: cold
    bytes: [1 MiB, 4 MiB, 16 MiB]
  cases:
    ticket: {kernel: tuned, cluster: 0, threads: null}
  checks:
  - effect: geomean(tuned_two_launches.time / ticket.time)
    across: [bytes]
    at_least: 1.03
  - effect: least(cub.launch_count)
    across: [bytes]
    at_least: 2.0
- id: tuned-beats-cub-for-all-types
  says: For every type and operation, it averages at least 1.12 times.
  at:
    protocol: cold
    bytes: [4 KiB, 64 KiB, 1 MiB, 16 MiB, 256 MiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
  cases:
    newest: {kernel: cub, cccl: newest}
    floor: {kernel: read_floor, dtype: f32, op: sum}
    other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
  checks:
  - effect: least(geomean(cub.time / tuned.time, 6))
    across: [dtype, op, bytes]
    at_least: 1.12
  - effect: least(geomean(newest.time / tuned.time, 6))
    across: [dtype, op, bytes]
    at_least: 1.12
- id: tuned-never-slower
  says: In no cold case, odd sizes and addresses included, is it under 0.97 times CUB's speed.
  at: {protocol: cold, eviction: read}
  cases:
    newest: {kernel: cub, cccl: newest}
    floor: {kernel: read_floor, dtype: f32, op: sum}
    other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
  checks:
  - effect: least(cub.time / tuned.time)
    across: [dtype, op, n, offset]
    at_least: 0.97
  - effect: least(newest.time / tuned.time)
    across: [dtype, op, n, offset]
    at_least: 0.97
- id: tuned-reaches-the-floor
  says: From 1 GiB, every type takes at most 1.5% longer than only reading.
  revised: it is held to the faster of two floors
  at:
    protocol: cold
    bytes: [1 GiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
  cases:
    newest: {kernel: cub, cccl: newest}
    floor: {kernel: read_floor, dtype: f32, op: sum}
    other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
  checks:
  - effect: most(tuned.time / floor.time, tuned.time / other_floor.time)
    across: [dtype, op, bytes]
    at_most: 1.015
  checks_before:
  - effect: most(tuned.time / floor.time)
    across: [dtype, op, bytes]
    at_most: 1.015
numbers:
  floor-over-cub:
    effect: geomean(cub.time / read_floor.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  over-atomic:
    effect: geomean(cub_atomic.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  over-fastest-mode:
    effect: geomean(min(cub.time, newest.time, cub_atomic.time) / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    cases:
      newest: {kernel: cub, cccl: newest}
      floor: {kernel: read_floor, dtype: f32, op: sum}
      other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
    across: [bytes]
  least-over-atomic:
    effect: least(cub_atomic.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  warm:
    effect: geomean(cub.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: warm
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  least-warm:
    effect: least(cub.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: warm
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  back-to-back:
    effect: geomean(cub.time / tuned.time)
    at: {protocol: back_to_back}
    across: [bytes]
  least-back-to-back:
    effect: least(cub.time / tuned.time)
    at: {protocol: back_to_back}
    across: [bytes]
  graph:
    effect: geomean(cub.time / tuned.time)
    at: {protocol: graph}
    across: [bytes]
  least-graph:
    effect: least(cub.time / tuned.time)
    at: {protocol: graph}
    across: [bytes]
  sample:
    effect: geomean(cub.time / tuned.time)
    at: {protocol: sample}
    across: [bytes]
  unsearched:
    effect: geomean(cub.time / tuned.time)
    at:
      bytes: [1000, 23000, 90008, 333000, 3000008, 50000008, 400000008]
    across: [dtype, op, n, offset]
  best-over-cub:
    effect: most(cub.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    across: [bytes]
  largest-over-cub:
    effect: cub.time / tuned.time
    at: {dtype: f32, op: sum, protocol: cold, bytes: 'min(4 GiB, 2^log2(memory_bytes / 2))'}
  percent-over-floor:
    effect: 100 * (most(tuned.time / floor.time, tuned.time / other_floor.time) - 1)
    at:
      protocol: cold
      bytes: [1 GiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
    cases:
      newest: {kernel: cub, cccl: newest}
      floor: {kernel: read_floor, dtype: f32, op: sum}
      other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
    across: [dtype, op, bytes]
    scale: difference
  percent-over-floor-largest:
    effect: 100 * (most(tuned.time / floor.time, tuned.time / other_floor.time) - 1)
    at: {protocol: cold, bytes: 'min(4 GiB, 2^log2(memory_bytes / 2))'}
    cases:
      newest: {kernel: cub, cccl: newest}
      floor: {kernel: read_floor, dtype: f32, op: sum}
      other_floor: {kernel: read_floor, dtype: f32, op: sum, threads: 256, loads: 1}
    across: [dtype, op, bytes]
    scale: difference
  finish-us:
    effect: tuned.time - read_floor.time
    at: {dtype: f32, op: sum, protocol: cold, bytes: 4 MiB}
    scale: difference
  peak-share:
    effect: tuned.fraction_of_peak
    at: {dtype: f32, op: sum, protocol: cold, bytes: 'min(4 GiB, 2^log2(memory_bytes / 2))'}
  cost-of-two-launches:
    effect: geomean(tuned_two_launches.time / ticket.time)
    at:
      dtype: f32
      op: sum
      bytes: [1 MiB, 4 MiB, 16 MiB]
    cases:
      ticket: {kernel: tuned, cluster: 0, threads: null}
    across: [bytes]
  cost-of-fence:
    effect: geomean(tuned_fenced.time / ticket.time)
    at:
      dtype: f32
      op: sum
      bytes: [1 MiB, 4 MiB, 16 MiB]
    cases:
      ticket: {kernel: tuned, cluster: 0, threads: null}
    across: [bytes]
  cost-of-late-ticket:
    effect: geomean(tuned_late_ticket.time / ticket.time)
    at:
      dtype: f32
      op: sum
      bytes: [1 MiB, 4 MiB, 16 MiB]
    cases:
      ticket: {kernel: tuned, cluster: 0, threads: null}
    across: [bytes]
  cost-of-bulk:
    effect: geomean(tuned_bulk.time / ticket.time)
    at:
      dtype: f32
      op: sum
      bytes: [1 MiB, 4 MiB, 16 MiB]
    cases:
      ticket: {kernel: tuned, cluster: 0, threads: null}
    across: [bytes]
  cost-of-bulk-large:
    effect: tuned_bulk.time / tuned.time
    at: {dtype: f32, op: sum, protocol: cold, bytes: 64 MiB}
  cost-of-no-cluster:
    effect: most(ticket.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [64 KiB, 256 KiB]
    cases:
      ticket: {kernel: tuned, cluster: 0, threads: null}
    across: [bytes]
  cost-of-no-marks-us:
    effect: unmarked.time - tuned.time
    at: {dtype: f32, op: sum, protocol: cold, bytes: 'min(4 GiB, 2^log2(memory_bytes / 2))'}
    cases:
      unmarked: {kernel: tuned_one_policy, evict_first: 0}
    scale: difference
  cost-of-all-marks-us:
    effect: marked.time - tuned.time
    at: {dtype: f32, op: sum, protocol: warm, bytes: 1 GiB}
    cases:
      marked: {kernel: tuned_one_policy, evict_first: 1}
    scale: difference
  cost-of-one-shape:
    effect: geomean(fixed.time / tuned.time)
    at:
      dtype: f32
      op: sum
      protocol: cold
      bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
          2^log2(memory_bytes / 2))']
    cases:
      fixed: {kernel: tuned, threads: 256}
    across: [bytes]
  cost-of-packing:
    effect: geomean(tuned_packed.time / tuned.time)
    at: {dtype: u8, op: sum}
    across: [bytes]
figures:
- name: speedup
  question: How much faster than CUB is a cold float sum?
  answered_by: [tuned-beats-cub]
  where:
    dtype: f32
    op: sum
    protocol: cold
    bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
        2^log2(memory_bytes / 2))']
    kernel: [tuned, cub, cub_atomic, read_floor]
    threads: null
    cluster: null
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    our library: {kernel: tuned}
    only reading: {kernel: read_floor}
    newest CUB: {kernel: cub}
    newest CUB, atomic mode: {kernel: cub_atomic}
- name: ideas
  question: Where does our lead over CUB come from?
  answered_by: [tuned-beats-cub]
  where:
  - dtype: f32
    op: sum
    protocol: cold
    bytes: [64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB]
    kernel: [tuned_two_launches, tuned_fenced, tuned_late_ticket, tuned_bulk]
  - dtype: f32
    op: sum
    protocol: cold
    bytes: [64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB]
    kernel: tuned
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    our library: {kernel: tuned, threads: null, cluster: null}
    one launch shape for all sizes: {kernel: tuned, threads: 256}
    with no cluster: {kernel: tuned, cluster: 0}
    with a second launch: {kernel: tuned_two_launches}
    with a fence: {kernel: tuned_fenced}
    counting at the end: {kernel: tuned_late_ticket}
    with bulk copies: {kernel: tuned_bulk}
- name: protocols
  question: Does the lead over CUB depend on how the reduction is called?
  where:
    dtype: f32
    op: sum
    protocol: [cold, warm, back_to_back, graph, sample]
    bytes: [4 KiB, 16 KiB, 64 KiB, 256 KiB, 1 MiB, 4 MiB, 16 MiB, 64 MiB, 256 MiB, 1 GiB, 'min(4 GiB,
        2^log2(memory_bytes / 2))']
    kernel: [tuned, thrust]
    variant: ''
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    Thrust, by the host's clock: {kernel: thrust}
    ours, one call, cold: {protocol: cold}
    ours, one call, warm: {protocol: warm}
    ours, back to back: {protocol: back_to_back}
    ours, in a graph: {protocol: graph}
    ours, by the host's clock: {protocol: sample}
- name: types
  question: Does the lead over CUB hold for the other types?
  answered_by: [tuned-beats-cub-for-all-types]
  where:
    protocol: cold
    bytes: [4 KiB, 64 KiB, 1 MiB, 16 MiB, 256 MiB, 'min(4 GiB, 2^log2(memory_bytes / 2))']
    kernel: tuned
    op: sum
    dtype: [i8, i32, i64, f16, f64]
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    8-bit integers: {dtype: i8}
    32-bit integers: {dtype: i32}
    64-bit integers: {dtype: i64}
    halves: {dtype: f16}
    doubles: {dtype: f64}
- name: ragged
  question: Does the lead over CUB hold at odd sizes and addresses?
  answered_by: [tuned-never-slower]
  where:
    kernel: tuned
    dtype: [i8, f32]
    bytes: [1000, 23000, 90008, 333000, 3000008, 50000008, 400000008]
  x: bytes
  y_label: speed-up over CUB
  relative_to: {kernel: cub, cccl: toolkit}
  labels:
    8-bit integers, aligned: {dtype: i8, offset: 0}
    8-bit integers, unaligned: {dtype: i8}
    floats, aligned: {offset: 0}
    floats, unaligned: {dtype: f32}
tables:
- name: gigabyte
  caption: A cold f32 sum of 1 GiB.
  where:
    dtype: f32
    op: sum
    protocol: cold
    bytes: 1 GiB
    kernel: [tuned, cub, read_floor]
    variant: ''
  columns: {"\xB5s": time, share of peak: fraction_of_peak, launches: launch_count, blocks: grid, widest load: widest_load_bytes,
    registers: registers, occupancy (%): occupancy_percent, DRAM reads over input: dram_bytes_read / bytes}
literature:
- source: parallel-reductions
  at: {protocol: sample}
