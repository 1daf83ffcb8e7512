title: The cost of a repeatable sum
question: Is a sum whose bits repeat any slower than one that ends with an atomic addition?

# The source read a new array in each call, and took each kernel's best launch shape. Its times
# include copying the result to the host. host_finish always copies, and `to_host` makes the others.
defaults: {dtype: f64, n: 2^22, protocol: traced, defines: {ONLY_TYPES: OnlyF64}, sms: [null, 80]}

cases:
  - &shapes {kernel: [atomic_finish, threadfence, host_finish], block: [128, 512], grid: [512, 2048]}
  - {<<: *shapes, kernel: [atomic_finish, threadfence], params: {to_host: 1}}
  - {kernel: [cub, atomic_each], params: {to_host: [null, 1]}}
  - {kernel: [atomic_finish, threadfence], dtype: f32, protocol: accuracy, defines: {}, sms: null, grid: 2048}

twin: {kernel: threadfence, block: 512, grid: 512, sms: null}

# The first name in an effect gives the launch shapes, and `least` takes the best of them.
claims:
  - &last-block
    id: repeatable-last-block
    source: shanmugavelu
    found_in: The comparison of performance, on a GH200.
    says: A sum in which the last block adds takes as long as one that ends with an atomic addition.
    revised: &copies every kernel's time includes a copy to the host, as in the source
    label: "Last block over atomic finish, GH200"
    published: {effect: threadfence.time / atomic_finish.time, at: {device: GH200}}
    at: &timed {protocol: traced, to_host: 1}
    checks:
      - &last-block-check
        effect: least(threadfence.time) / least(atomic_finish.time)
        across: [block, grid]
        near: 1
    checks_before: [{<<: *last-block-check, at: &no-copy {to_host: null}}]
  - &on-the-host
    id: repeatable-on-the-host
    source: shanmugavelu
    found_in: The comparison of performance, on a GH200.
    says: A sum whose partial sums are added on the CPU takes about as long as the atomic finish.
    revised: *copies
    label: "CPU over atomic finish, GH200"
    published: {effect: host_finish.time / atomic_finish.time, at: {device: GH200}}
    at: *timed
    cases: &host {host_finish: {kernel: host_finish, to_host: null}}
    checks:
      - &host-check
        effect: least(host_finish.time) / least(atomic_finish.time)
        across: [block, grid]
        near: 1
    checks_before: [{<<: *host-check, at: *no-copy}]
  - &by-cub
    id: repeatable-by-cub
    source: shanmugavelu
    found_in: The comparison of performance, on a GH200.
    says: CUB's sum takes as long as one that ends with an atomic addition.
    revised: *copies
    label: "CUB over atomic finish, GH200"
    published: {effect: cub.time / atomic_finish.time, at: {device: GH200}}
    at: *timed
    cases: {cub: {kernel: cub, block: null, grid: null}}
    checks:
      - &cub-check
        effect: 1 / least(atomic_finish.time) * least(cub.time)
        across: [block, grid]
        near: 1
    checks_before: [{<<: *cub-check, at: *no-copy}]
  - &atomic-each
    id: repeatable-atomic-each
    source: shanmugavelu
    found_in: The comparison of performance, on a GH200.
    says: One atomic addition for each element takes at least 100 times as long.
    revised: *copies
    label: "Atomics alone over atomic finish, GH200"
    published: {effect: atomic_each.time / atomic_finish.time, at: {device: GH200}}
    at: *timed
    cases: {atomic_each: {kernel: atomic_each, block: null, grid: null}}
    checks:
      - &each-check
        effect: 1 / least(atomic_finish.time) * least(atomic_each.time)
        across: [block, grid]
        at_least: 100
    checks_before: [{<<: *each-check, at: *no-copy}]
  - id: repeatable-bits-differ
    says: The sum in which the last block adds repeats its bits, and the atomic finish does not.
    at: {protocol: accuracy}
    checks:
      - {effect: threadfence.repeatable, at_least: 1, scale: difference}
      - {effect: atomic_finish.repeatable, at_most: 0, scale: difference, control: true}
  # The same four on the source's other card.
  - <<: *last-block
    id: repeatable-last-block-v100
    found_in: The comparison of performance, on a V100.
    label: "Last block over atomic finish, V100"
    source_card: &v100 {name: Tesla V100, sms: 80}
    published: {effect: threadfence.time / atomic_finish.time, at: {device: V100}}
  - <<: *on-the-host
    id: repeatable-on-the-host-v100
    found_in: The comparison of performance, on a V100.
    label: "CPU over atomic finish, V100"
    source_card: *v100
    published: {effect: host_finish.time / atomic_finish.time, at: {device: V100}}
  - <<: *by-cub
    id: repeatable-by-cub-v100
    found_in: The comparison of performance, on a V100.
    label: "CUB over atomic finish, V100"
    source_card: *v100
    published: {effect: cub.time / atomic_finish.time, at: {device: V100}}
  - <<: *atomic-each
    id: repeatable-atomic-each-v100
    found_in: The comparison of performance, on a V100.
    label: "Atomics alone over atomic finish, V100"
    source_card: *v100
    published: {effect: atomic_each.time / atomic_finish.time, at: {device: V100}}

numbers:
  last-block-us: {effect: least(threadfence.time), at: *timed, across: [block, grid]}
  atomic-us: {effect: least(atomic_finish.time), at: *timed, across: [block, grid]}
  copy-us:
    effect: least(copying.time) - least(atomic_finish.time)
    at: {protocol: traced}
    cases: {copying: {kernel: atomic_finish, to_host: 1}}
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
    kernels: [atomic_finish, threadfence]
    at: {to_host: 1, block: 512, grid: 512}
  - {source: shanmugavelu, kernels: [host_finish], at: {protocol: traced, block: 512, grid: 512}}
  - {source: shanmugavelu, kernels: [cub, atomic_each], at: *timed}
