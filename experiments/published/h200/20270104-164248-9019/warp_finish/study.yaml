title: Finishing a warp
question: Does it matter how a warp adds its last 32 values?
defaults:
  kernel: [warp_shared, warp_shuffle, warp_redux]
  dtype: i32
  n: 2^25
  block: 256
cases:
- grid: [fill, 65536]
  counters: true
- grid: [4096, 16384]
claims:
- id: warp-finish-irrelevant-when-filled
  says: With many elements a thread, the three take the same time.
  at: {grid: fill}
  checks:
  - {effect: warp_shared.time / warp_redux.time, near: 1.0}
  - {effect: warp_shuffle.time / warp_redux.time, near: 1.0}
- id: warp-finish-matters-when-short
  says: With two elements a thread, the hardware sum beats shared memory by issuing less.
  at: {grid: 65536}
  checks:
  - {effect: warp_shared.time / warp_redux.time, at_least: 1.03}
  - {effect: warp_shared.warp_instructions / warp_redux.warp_instructions, at_least: 1.03}
figures:
- name: grids
  question: Does the warp's finish show in the whole reduction?
  answered_by: [warp-finish-irrelevant-when-filled, warp-finish-matters-when-short]
  x: grid
  labels:
    shared memory: {kernel: warp_shared}
    shuffles: {kernel: warp_shuffle}
    redux.sync: {kernel: warp_redux}
tables:
- name: counters
  caption: With two elements a thread.
  where: {grid: 65536}
  columns: {"\xB5s": time, instructions a warp: instructions_per_warp, shuffles: shuffles, hardware sums: hardware_reduces}
modelled: true
