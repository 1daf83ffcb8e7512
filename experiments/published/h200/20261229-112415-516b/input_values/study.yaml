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
  relative_to: {input: random}
