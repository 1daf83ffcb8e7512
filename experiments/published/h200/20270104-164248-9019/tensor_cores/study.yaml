title: Tensor cores for short rows
question: Do tensor cores sum rows of 16 halves faster than ordinary instructions do?
defaults:
  task: rows
  length: 16
  dtype: f16
  n: min(2^30, 2^log2(memory_bytes / 4))
  sms: [null, 80]
cases:
- kernel: [short_rows_mma, short_rows_shuffle, cub_warp_reduce]
- kernel: cub
  defines: {ONLY_TYPES: OnlyF16, BY_OFFSETS: 1}
- kernel: cub
  sms: null
  cccl: newest
  defines: {ONLY_TYPES: OnlyF16}
- kernel: tuned
  sms: null
  defines: {ONLY_TYPES: OnlyF16}
- {kernel: read_floor, sms: null}
opcodes: {matrix_instructions: HMMA}
claims:
- id: tensor-cores-beat-segmented
  says: Tensor cores are about 100 times as fast as CUB's call by offsets.
  source: dakkak
  found_in: The abstract, and the plot for segments of 16.
  published: 117.22
  label: CUB by offsets over tensor cores
  observation: true
  source_card: {name: Tesla V100, sms: 80}
  cases:
    by_offsets: {kernel: cub, BY_OFFSETS: 1}
  checks:
  - {effect: by_offsets.time / short_rows_mma.time, near: 117.22}
- id: tensor-cores-beat-warp-reduce
  says: Tensor cores are faster than cub::WarpReduce with one element for each thread.
  source: dakkak
  found_in: The plot for segments of 16.
  published: 2.37157
  label: cub::WarpReduce over tensor cores
  source_card: {name: Tesla V100, sms: 80}
  stages:
  - {label: memory at 900 GB/s, impose: 'bandwidth:900', document: NVIDIA's datasheet of the Tesla V100.}
  checks:
  - {effect: cub_warp_reduce.time / short_rows_mma.time, at_least: 1.03}
- id: tensor-cores-are-the-cause
  says: Tensor cores are faster than 16-byte loads and a shuffle, with as many bytes in flight.
  source: dakkak
  found_in: The abstract, which credits the gain to the tensor cores.
  source_card: {name: Tesla V100, sms: 80}
  checks:
  - {effect: short_rows_shuffle.time / short_rows_mma.time, at_least: 1.03}
  - {effect: short_rows_mma.matrix_instructions, scale: difference, at_least: 1.0, control: true}
  - {effect: short_rows_shuffle.matrix_instructions, scale: difference, at_most: 0.0, control: true}
numbers:
  over-floor: {effect: short_rows_mma.time / read_floor.time}
  over-newest-cub:
    effect: newest.time / short_rows_mma.time
    cases:
      newest: {kernel: cub, cccl: newest}
figures:
- name: rows
  question: How long do the sums of rows of 16 halves take?
  answered_by: [tensor-cores-beat-warp-reduce, tensor-cores-are-the-cause]
  where: {sms: null}
  labels:
    tensor cores: {kernel: short_rows_mma}
    wide loads and a shuffle: {kernel: short_rows_shuffle}
    cub::WarpReduce: {kernel: cub_warp_reduce}
    CUB, by offsets: {BY_OFFSETS: 1}
    newest CUB, told the length: {kernel: cub}
    our library: {kernel: tuned}
    only reading: {kernel: read_floor}
  log_y: true
literature:
- source: dakkak
  kernels: [short_rows_mma, cub_warp_reduce]
- source: dakkak
  at: {BY_OFFSETS: 1}
  kernels: [cub]
