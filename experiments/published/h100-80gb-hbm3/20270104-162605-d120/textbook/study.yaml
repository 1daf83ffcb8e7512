title: The textbook's counts
question: Are the lanes, requests and steps that a textbook counts by hand the ones that a GPU counts?
defaults: {dtype: i32}
cases:
- kernel: [global_sweep, convergent_sweep]
  n: 256
  block: 128
  counters: true
- kernel: [global_sweep, convergent_sweep]
  n: 2048
  block: 1024
  counters: true
- kernel: coarsened
  n: 256
  block: 128
  defines: {FACTOR: 1}
  counters: true
- kernel: coarsened
  n: 2048
  block: 1024
  defines: {FACTOR: 1}
  counters: true
- kernel: coarsened
  n: 32
  block: 8
  defines:
    FACTOR: [1, 2]
  counters: true
- kernel: [global_sweep, convergent_sweep]
  n: 2^25
  block: 1024
- kernel: coarsened
  n: 2^25
  block: 1024
  defines:
    FACTOR: [1, 2]
twin: {kernel: global_sweep, n: 2^25}
models: {requests: all_requests - 2 * grid, lanes_that_add: global_bytes_stored / 4 - grid, lane_slots: 32
    * (store_requests - grid), steps: global_loads - warps + (ideal_shared_wavefronts - warps - grid)
    / 3}
counters: {all_requests: memory_l1_tag_requests_global}
claims:
- id: textbook-active-lanes
  says: Summing 256 elements, the simple kernel has 255 lanes that add.
  source: pmpp
  found_in: The section on control divergence.
  published: 255.0
  at: {n: 256}
  checks:
  - {effect: global_sweep.lanes_that_add, scale: difference, near: 255.0, margin: 0.0}
  - effect: global_sweep.lanes_that_add
    at: {n: 2048}
    near: 2047.0
    margin: 0.0
    control: true
- id: textbook-lane-slots
  says: The warps that add in the simple kernel take up 736 lanes in all.
  source: pmpp
  found_in: The section on control divergence.
  published: 736.0
  at: {n: 256}
  checks:
  - {effect: global_sweep.lane_slots, scale: difference, near: 736.0, margin: 0.0}
  - {effect: global_sweep.lane_slots / convergent_sweep.lane_slots, at_least: 1.03, control: true}
- id: textbook-simple-requests
  says: For 256 elements, the simple kernel makes 141 requests to global memory.
  source: pmpp
  found_in: The section on memory divergence.
  published: 141.0
  at: {n: 256}
  checks:
  - {effect: global_sweep.requests, scale: difference, near: 141.0, margin: 0.0}
  - {effect: global_sweep.all_requests / (global_sweep.global_loads + global_sweep.store_requests), at_least: 1.03,
    control: true}
- id: textbook-convergent-requests
  says: For 256 elements, the convergent kernel makes 36 requests.
  source: pmpp
  found_in: The section on memory divergence.
  published: 36.0
  at: {n: 256}
  checks:
  - {effect: convergent_sweep.requests, scale: difference, near: 36.0, margin: 0.0}
  - {effect: global_sweep.all_requests / (global_sweep.global_loads + global_sweep.store_requests), at_least: 1.03,
    control: true}
- id: textbook-simple-requests-2048
  says: For 2048 elements, the simple kernel makes 1149 requests.
  source: pmpp
  found_in: The section on memory divergence.
  published: 1149.0
  at: {n: 2048}
  checks:
  - {effect: global_sweep.requests, scale: difference, near: 1149.0, margin: 0.0}
  - {effect: global_sweep.all_requests / (global_sweep.global_loads + global_sweep.store_requests), at_least: 1.03,
    control: true}
- id: textbook-convergent-requests-2048
  says: For 2048 elements, the convergent kernel makes 204 requests.
  source: pmpp
  found_in: The section on memory divergence.
  published: 204.0
  at: {n: 2048}
  checks:
  - {effect: convergent_sweep.requests, scale: difference, near: 204.0, margin: 0.0}
  - {effect: global_sweep.all_requests / (global_sweep.global_loads + global_sweep.store_requests), at_least: 1.03,
    control: true}
- id: textbook-shared-requests
  says: With its tree in shared memory, a kernel makes N / 32 + 1 requests, which is 9 for 256 elements.
  source: pmpp
  found_in: The section on minimising global memory accesses.
  published: 9.0
  at: {n: 256}
  checks:
  - {effect: coarsened.all_requests, scale: difference, near: 9.0, margin: 0.0}
  - effect: coarsened.all_requests
    at: {n: 2048}
    near: 65.0
    margin: 0.0
  - {effect: global_sweep.all_requests / (global_sweep.global_loads + global_sweep.store_requests), at_least: 1.03,
    control: true}
- id: textbook-coarsening-steps
  says: A block that is coarsened by 2 takes 6 steps, where two plain blocks take 8.
  source: pmpp
  found_in: The section on thread coarsening.
  published: 1.33333
  label: 'Coarsening by 2: steps'
  revised: a control shows that the count of loads can move
  at: {kernel: coarsened, n: 32}
  cases:
    plain: {FACTOR: 1}
    coarse: {FACTOR: 2}
    larger: {FACTOR: 1, n: 2048}
  checks:
  - {effect: plain.steps / coarse.steps, near: 1.33333, margin: 0.001}
  - {effect: coarse.steps, near: 6.0, margin: 0.0}
  - {effect: plain.warps / coarse.warps, near: 2.0, margin: 0.0, control: true}
  - {effect: larger.global_loads / plain.global_loads, at_least: 1.03, control: true}
  checks_before:
  - {effect: plain.steps / coarse.steps, near: 1.33333, margin: 0.001}
  - {effect: coarse.steps, near: 6.0, margin: 0.0}
  - {effect: plain.warps / coarse.warps, near: 2.0, margin: 0.0, control: true}
- id: textbook-steps-are-gains
  says: On a large input, each of the book's kernels is faster than the one before it.
  at: {n: 2^25}
  cases:
    shared: {kernel: coarsened, FACTOR: 1}
    coarse: {kernel: coarsened, FACTOR: 2}
  checks:
  - {effect: 'least(global_sweep.time / convergent_sweep.time, convergent_sweep.time / shared.time, shared.time
      / coarse.time)', at_least: 1.03}
numbers:
  convergent-gain:
    effect: global_sweep.time / convergent_sweep.time
    at: {n: 2^25}
  total-gain:
    effect: global_sweep.time / coarse.time
    at: {n: 2^25}
    cases:
      coarse: {kernel: coarsened, FACTOR: 2}
figures:
- name: times
  question: What are the book's improvements worth on 2^25 elements?
  answered_by: [textbook-steps-are-gains]
  where: {n: 2^25}
  labels:
    simple: {kernel: global_sweep}
    convergent: {kernel: convergent_sweep}
    in shared memory: {FACTOR: 1}
    coarsened by 2: {FACTOR: 2}
literature:
- source: pmpp
  metrics: {lanes that add: lanes_that_add, lane slots: lane_slots, requests: requests, all requests: all_requests,
    steps: steps}
