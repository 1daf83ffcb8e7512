title: Input values
question: Do zeros, constants and random data run at the same speed?
defaults:
  input: [random, constant, zeros]
cases:
- kernel: [tuned, cub]
  bytes: [1 MiB, 128 MiB, 1 GiB]
- {kernel: reduce2, bytes: 128 MiB, block: 256}
twin: {kernel: tuned, bytes: 1 GiB}
claims:
- id: values-do-not-matter
  says: No kernel gains 3% from zeros or constants.
  cases:
    zeros: {input: zeros}
    constant: {input: constant}
    random: {input: random}
  checks:
  - effect: most(random.time / zeros.time)
    across: [kernel, bytes]
    at_most: 1.03
  - effect: most(random.time / constant.time)
    across: [kernel, bytes]
    at_most: 1.03
numbers:
  large:
    effect: most(random.time / zeros.time)
    at:
      bytes: [128 MiB, 1 GiB]
    cases:
      zeros: {input: zeros}
      constant: {input: constant}
      random: {input: random}
    across: [kernel, bytes]
figures:
- name: speedup
  question: Are zeros or constants summed faster than random data?
  answered_by: [values-do-not-matter]
  where:
    input: [constant, zeros]
  y_label: speed-up over random values
  relative_to: {input: random}
  labels:
    our library, 1 MiB, a constant: {kernel: tuned, bytes: 1 MiB, input: constant}
    our library, 1 MiB, zeros: {kernel: tuned, bytes: 1 MiB, input: zeros}
    our library, 128 MiB, a constant: {kernel: tuned, bytes: 128 MiB, input: constant}
    our library, 128 MiB, zeros: {kernel: tuned, bytes: 128 MiB, input: zeros}
    our library, 1 GiB, a constant: {kernel: tuned, bytes: 1 GiB, input: constant}
    our library, 1 GiB, zeros: {kernel: tuned, bytes: 1 GiB, input: zeros}
    CUB, 1 MiB, a constant: {kernel: cub, bytes: 1 MiB, input: constant}
    CUB, 1 MiB, zeros: {kernel: cub, bytes: 1 MiB, input: zeros}
    CUB, 128 MiB, a constant: {kernel: cub, bytes: 128 MiB, input: constant}
    CUB, 128 MiB, zeros: {kernel: cub, bytes: 128 MiB, input: zeros}
    CUB, 1 GiB, a constant: {kernel: cub, bytes: 1 GiB, input: constant}
    CUB, 1 GiB, zeros: {kernel: cub, bytes: 1 GiB, input: zeros}
    a simple tree, 128 MiB, a constant: {kernel: reduce2, bytes: 128 MiB, input: constant}
    a simple tree, 128 MiB, zeros: {kernel: reduce2, bytes: 128 MiB, input: zeros}
