title: The cost of a repeatable sum
question: Is a sum whose bits repeat any slower than one that ends with an atomic addition?
defaults:
  dtype: f64
  n: 2^22
  sms: [null, 80]
  protocol: traced
  defines: {ONLY_TYPES: OnlyF64}
cases:
- kernel: [atomic_finish, threadfence, host_finish]
  block: [128, 512]
  grid: [512, 2048]
- kernel: [atomic_finish, threadfence]
  block: [128, 512]
  grid: [512, 2048]
  params: {to_host: 1}
- kernel: [cub, atomic_each]
  params:
    to_host: [null, 1]
- kernel: [atomic_finish, threadfence]
  dtype: f32
  grid: 2048
  sms: null
  protocol: accuracy
  defines: {}
twin: {kernel: threadfence, block: 512, grid: 512, sms: null}
claims:
- id: repeatable-last-block
  says: A sum in which the last block adds takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.07685
  label: Last block over atomic finish, GH200
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  checks:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-on-the-host
  says: A sum whose partial sums are added on the CPU takes about as long as the atomic finish.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.05763
  label: CPU over atomic finish, GH200
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    host_finish: {kernel: host_finish, to_host: null}
  checks:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-by-cub
  says: CUB's sum takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.04505
  label: CUB over atomic finish, GH200
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    cub: {kernel: cub, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-atomic-each
  says: One atomic addition for each element takes at least 100 times as long.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 244.684
  label: Atomics alone over atomic finish, GH200
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    atomic_each: {kernel: atomic_each, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    across: [block, grid]
    at_least: 100.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    at: {to_host: null}
    across: [block, grid]
    at_least: 100.0
- id: repeatable-bits-differ
  says: The sum in which the last block adds repeats its bits, and the atomic finish does not.
  at: {protocol: accuracy}
  checks:
  - {effect: threadfence.repeatable, scale: difference, at_least: 1.0}
  - {effect: atomic_finish.repeatable, scale: difference, at_most: 0.0, control: true}
- id: repeatable-last-block-v100
  says: A sum in which the last block adds takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 1.00201
  label: Last block over atomic finish, V100
  source_card: {name: Tesla V100, sms: 80}
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  checks:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-on-the-host-v100
  says: A sum whose partial sums are added on the CPU takes about as long as the atomic finish.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 1.00496
  label: CPU over atomic finish, V100
  source_card: {name: Tesla V100, sms: 80}
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    host_finish: {kernel: host_finish, to_host: null}
  checks:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-by-cub-v100
  says: CUB's sum takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 1.06521
  label: CUB over atomic finish, V100
  source_card: {name: Tesla V100, sms: 80}
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    cub: {kernel: cub, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    at: {to_host: null}
    across: [block, grid]
    near: 1.0
- id: repeatable-atomic-each-v100
  says: One atomic addition for each element takes at least 100 times as long.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 135.068
  label: Atomics alone over atomic finish, V100
  source_card: {name: Tesla V100, sms: 80}
  revised: every kernel's time includes a copy to the host, as in the source
  at: {protocol: traced, to_host: 1}
  cases:
    atomic_each: {kernel: atomic_each, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    across: [block, grid]
    at_least: 100.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    at: {to_host: null}
    across: [block, grid]
    at_least: 100.0
numbers:
  last-block-us:
    effect: least(threadfence.time)
    at: {protocol: traced, to_host: 1}
    across: [block, grid]
  atomic-us:
    effect: least(atomic_finish.time)
    at: {protocol: traced, to_host: 1}
    across: [block, grid]
  copy-us:
    effect: least(copying.time) - least(atomic_finish.time)
    at: {protocol: traced}
    cases:
      copying: {kernel: atomic_finish, to_host: 1}
    across: [block, grid]
    scale: difference
figures:
- name: finishes
  question: How long does each way of finishing take, with blocks of 512 threads?
  answered_by: [repeatable-last-block, repeatable-on-the-host, repeatable-by-cub]
  where:
  - {to_host: 1, sms: null, block: 512, grid: 512}
  - {kernel: host_finish, sms: null, block: 512, grid: 512}
  - {kernel: cub, to_host: 1, sms: null}
  labels:
    an atomic for each block: {kernel: atomic_finish}
    the last block adds: {kernel: threadfence}
    the CPU adds: {kernel: host_finish}
    CUB: {kernel: cub}
literature:
- source: shanmugavelu
  at: {to_host: 1, block: 512, grid: 512}
  kernels: [atomic_finish, threadfence]
- source: shanmugavelu
  at: {protocol: traced, block: 512, grid: 512}
  kernels: [host_finish]
- source: shanmugavelu
  at: {protocol: traced, to_host: 1}
  kernels: [cub, atomic_each]
