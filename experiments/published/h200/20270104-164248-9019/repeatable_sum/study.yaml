title: The cost of a repeatable sum
question: Is a sum that gives the same bits every time slower than one that ends with an atomic addition?
defaults:
  dtype: f64
  n: 2^22
  sms: [null, 80]
  protocol: rotating
  defines: {ONLY_TYPES: OnlyF64}
cases:
- kernel: atomic_finish
  block: [256, 512]
  grid: [128, 256, 512, 1024]
  params: {to_host: 1}
- kernel: threadfence
  block: [256, 512]
  grid: [128, 256, 512, 1024]
  params: {to_host: 1, cleared: 1}
- kernel: host_finish
  block: [256, 512]
  grid: [128, 256, 512, 1024]
  params: {cleared: 1}
- kernel: [cub, atomic_each]
  params: {to_host: 1}
- kernel: [atomic_finish, threadfence]
  dtype: f32
  grid: 2048
  sms: null
  protocol: accuracy
  defines: {}
- kernel: [atomic_finish, threadfence, host_finish]
  block: [128, 512]
  grid: [512, 2048]
  protocol: traced
- kernel: [cub, atomic_each]
  protocol: traced
twin: {kernel: threadfence, block: 512, grid: 512, protocol: rotating, sms: null}
claims:
- id: repeatable-last-block
  says: A sum in which the last block adds takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.07685
  label: Last block over atomic finish, GH200
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  checks:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-on-the-host
  says: A sum whose partial sums are added on the CPU takes about as long as the atomic finish.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.05763
  label: CPU over atomic finish, GH200
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  checks:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-by-cub
  says: CUB's sum takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 1.04505
  label: CUB over atomic finish, GH200
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  cases:
    cub: {kernel: cub, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-atomic-each
  says: One atomic addition for each element takes at least 100 times as long.
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 244.684
  label: Atomics alone over atomic finish, GH200
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  cases:
    atomic_each: {kernel: atomic_each, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    across: [block, grid]
    at_least: 100.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    at: {protocol: traced}
    across: [block, grid]
    at_least: 100.0
- id: repeatable-atomic-each-time
  says: "One atomic addition for each element takes 7,387 \xB5s."
  source: shanmugavelu
  found_in: The comparison of performance, on a GH200.
  published: 7387.0
  label: "Atomics alone, GH200 (\xB5s)"
  observation: true
  uncounted: It is a time, and its ratio is counted.
  at: {protocol: rotating}
  checks:
  - {effect: atomic_each.time, scale: difference, near: 7387.0}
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
  uncounted: The source's figures for its GH200 are counted.
  source_card: {name: Tesla V100, sms: 80}
  stages:
  - {label: memory at 900 GB/s, impose: 'bandwidth:900', document: NVIDIA's datasheet of the Tesla V100.}
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  checks:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(threadfence.time) / least(atomic_finish.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-on-the-host-v100
  says: A sum whose partial sums are added on the CPU takes about as long as the atomic finish.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 1.00496
  label: CPU over atomic finish, V100
  uncounted: The source's figures for its GH200 are counted.
  source_card: {name: Tesla V100, sms: 80}
  stages:
  - {label: memory at 900 GB/s, impose: 'bandwidth:900', document: NVIDIA's datasheet of the Tesla V100.}
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  checks:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: least(host_finish.time) / least(atomic_finish.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-by-cub-v100
  says: CUB's sum takes as long as one that ends with an atomic addition.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 1.06521
  label: CUB over atomic finish, V100
  uncounted: The source's figures for its GH200 are counted.
  source_card: {name: Tesla V100, sms: 80}
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  cases:
    cub: {kernel: cub, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    across: [block, grid]
    near: 1.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(cub.time)
    at: {protocol: traced}
    across: [block, grid]
    near: 1.0
- id: repeatable-atomic-each-v100
  says: One atomic addition for each element takes at least 100 times as long.
  source: shanmugavelu
  found_in: The comparison of performance, on a V100.
  published: 135.068
  label: Atomics alone over atomic finish, V100
  uncounted: The source's figures for its GH200 are counted.
  source_card: {name: Tesla V100, sms: 80}
  stages:
  - {label: memory at 900 GB/s, impose: 'bandwidth:900', document: NVIDIA's datasheet of the Tesla V100.}
  revised: it is timed as in the source, by the host's clock and with a copy of the result; a trace of
    the GPU left out the CPU's addition
  at: {protocol: rotating}
  cases:
    atomic_each: {kernel: atomic_each, block: null, grid: null}
  checks:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    across: [block, grid]
    at_least: 100.0
  checks_before:
  - effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
    at: {protocol: traced}
    across: [block, grid]
    at_least: 100.0
numbers:
  last-block-us:
    effect: least(threadfence.time)
    at: {protocol: rotating}
    across: [block, grid]
  atomic-us:
    effect: least(atomic_finish.time)
    at: {protocol: rotating}
    across: [block, grid]
figures:
- name: finishes
  question: How long does each way of finishing take, with 256 blocks of 512 threads?
  answered_by: [repeatable-last-block, repeatable-on-the-host, repeatable-by-cub]
  where:
  - {protocol: rotating, sms: null, block: 512, grid: 256}
  - {protocol: rotating, kernel: cub, sms: null}
  labels:
    an atomic for each block: {kernel: atomic_finish}
    the last block adds: {kernel: threadfence}
    the CPU adds: {kernel: host_finish}
    CUB: {kernel: cub}
literature:
- source: shanmugavelu
  at: {protocol: rotating, block: 512, grid: 256}
  kernels: [atomic_finish, threadfence, host_finish]
- source: shanmugavelu
  at: {protocol: rotating}
  kernels: [cub, atomic_each]
