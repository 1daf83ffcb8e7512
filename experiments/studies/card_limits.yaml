title: The card's limits
question: How fast are the card's units, and how long does each take to answer?

# The performance model takes its constants from these cases, and from no others.
defaults: {dtype: i32, n: 0}

cases:
  # A launch, and starting blocks.
  - {kernel: empty, block: 32, grid: 1, params: {launches: [1, 3]}, protocol: [cold, warm, sample], sms: [null, 16]}
  - {kernel: empty, block: &blocks [32, 128, 256, 512, 1024], grid: 2^16, sms: [null, 16]}
  - {kernel: limit_turnover, block: *blocks, params: {repeats: 256}}

  # Each unit's latency with one warp, and its rate with a full card.
  - &issue {kernel: limit_chain, block: 256, grid: fill, params: {repeats: 16384}}
  - {<<: *issue, params: {repeats: 16384, alu: 1}}
  - {<<: *issue, params: {repeats: 16384, multiply: 1}}
  - {<<: *issue, params: {repeats: 16384, special: 1}}
  - {<<: *issue, params: {repeats: 16384, shared: 1}}
  - {<<: *issue, params: {repeats: 16384, shuffle: 1}}
  - {<<: *issue, params: {repeats: 16384, barrier: 1}}
  - &alone {kernel: limit_chain, block: 32, grid: 1, params: {repeats: 16384, alu: 1}}
  - {<<: *alone, params: {repeats: 16384, special: 1}}
  - {<<: *alone, params: {repeats: 16384, shared: 1}}
  - {<<: *alone, params: {repeats: 16384, barrier: 1}, block: *blocks}
  - {<<: *alone, params: {repeats: 1048576, clock: 1}}

  # Memory's latency, from an idle bus to a full one; that of L2; and what one SM can draw.
  - {kernel: limit_memory, block: 32, bytes: 16 MiB, params: {resident: 1, loads: 1}}
  - {kernel: limit_memory, block: 32, bytes: l2_bytes / 8, params: {resident: 1, loads: 1}, protocol: warm}
  - &loaded {kernel: limit_memory, block: 256, bytes: 256 MiB, params: {resident: [8, 16, 32], loads: 1}}
  - {<<: *loaded, bytes: 512 MiB, params: {resident: 64, loads: [1, 2, 4, 8]}}
  - {<<: *loaded, params: {resident: 64, loads: [1, 2, 4, 8]}, sms: 16}

  # cudaMemset, on the card and on part of it.
  - {kernel: limit_memset, bytes: 512 MiB, sms: [null, 16]}

twin: {kernel: limit_memory, resident: 64, loads: 4}

models:
  # Only whole rounds are read.
  in_flight: 4 * loads * grid * block
  read_gb_per_s: bytes // in_flight * in_flight / time / 1000

tables:
  - name: memory
    caption: Traffic against the bytes in flight. resident counts the warps on an SM.
    where: {kernel: limit_memory}
    columns: {bytes in flight: in_flight, GB/s: read_gb_per_s, latency (ns): in_flight / read_gb_per_s}
