title: The card's limits
question: How fast are the card's units, and how long does each take to answer?
defaults: {dtype: i32, n: 0}
cases:
- kernel: empty
  block: 32
  grid: 1
  sms: [null, 16]
  protocol: [cold, warm, sample]
  params:
    launches: [1, 3]
- kernel: empty
  block: [32, 128, 256, 512, 1024]
  grid: 2^16
  sms: [null, 16]
- kernel: limit_turnover
  block: [32, 128, 256, 512, 1024]
  params: {repeats: 256}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, alu: 1}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, multiply: 1}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, special: 1}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, shared: 1}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, shuffle: 1}
- kernel: limit_chain
  block: 256
  grid: fill
  params: {repeats: 16384, barrier: 1}
- kernel: limit_chain
  block: 32
  grid: 1
  params: {repeats: 16384, alu: 1}
- kernel: limit_chain
  block: 32
  grid: 1
  params: {repeats: 16384, special: 1}
- kernel: limit_chain
  block: 32
  grid: 1
  params: {repeats: 16384, shared: 1}
- kernel: limit_chain
  block: [32, 128, 256, 512, 1024]
  grid: 1
  params: {repeats: 16384, barrier: 1}
- kernel: limit_chain
  block: 32
  grid: 1
  params: {repeats: 1048576, clock: 1}
- kernel: limit_memory
  bytes: 16 MiB
  block: 32
  params: {resident: 1, loads: 1}
- kernel: limit_memory
  bytes: l2_bytes / 8
  block: 32
  protocol: warm
  params: {resident: 1, loads: 1}
- kernel: limit_memory
  bytes: 256 MiB
  block: 256
  params:
    resident: [8, 16, 32]
    loads: 1
- kernel: limit_memory
  bytes: 512 MiB
  block: 256
  params:
    resident: 64
    loads: [1, 2, 4, 8]
- kernel: limit_memory
  bytes: 256 MiB
  block: 256
  sms: 16
  params:
    resident: 64
    loads: [1, 2, 4, 8]
- kernel: limit_memset
  bytes: 512 MiB
  sms: [null, 16]
twin: {kernel: limit_memory, resident: 64, loads: 4}
models: {in_flight: 4 * loads * grid * block, read_gb_per_s: bytes // in_flight * in_flight / time / 1000}
tables:
- name: memory
  caption: Traffic against the bytes in flight. resident counts the warps on an SM.
  where: {kernel: limit_memory}
  columns: {bytes in flight: in_flight, GB/s: read_gb_per_s, latency (ns): in_flight / read_gb_per_s}
