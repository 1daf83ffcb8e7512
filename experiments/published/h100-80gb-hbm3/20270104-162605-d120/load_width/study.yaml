title: Load width
question: Does the width of a load decide how fast a kernel reads memory?
defaults: {kernel: wide_loads, bytes: 1 GiB, block: 256, grid: fill}
cases:
- defines:
    LOAD_BYTES: [4, 8, 16]
    IN_FLIGHT: [1, 2, 4, 8]
- defines: {LOAD_BYTES: 16, IN_FLIGHT: 4}
  flags: -Xptxas -dlcm=cg
- {kernel: read_floor, block: null, grid: null}
claims:
- id: one-narrow-load-starves
  says: One 4-byte load at a time cannot fill the bus.
  at: {kernel: wide_loads}
  cases:
    narrow: {LOAD_BYTES: 4, IN_FLIGHT: 1}
    four_narrow: {LOAD_BYTES: 4, IN_FLIGHT: 4}
    one_wide: {LOAD_BYTES: 16, IN_FLIGHT: 1}
    four_wide: {LOAD_BYTES: 16, IN_FLIGHT: 4}
    uncached: {flags: -Xptxas -dlcm=cg}
  checks:
  - {effect: narrow.time / four_wide.time, at_least: 1.03}
- id: bytes-in-flight-decide
  says: Four 4-byte loads do as well as one of 16 bytes.
  at: {kernel: wide_loads}
  cases:
    narrow: {LOAD_BYTES: 4, IN_FLIGHT: 1}
    four_narrow: {LOAD_BYTES: 4, IN_FLIGHT: 4}
    one_wide: {LOAD_BYTES: 16, IN_FLIGHT: 1}
    four_wide: {LOAD_BYTES: 16, IN_FLIGHT: 4}
    uncached: {flags: -Xptxas -dlcm=cg}
  checks:
  - {effect: four_narrow.time / one_wide.time, near: 1.0}
  - {effect: one_wide.widest_load_bytes / four_narrow.widest_load_bytes, near: 4.0, margin: 0.0}
numbers:
  one-over-four-wide:
    effect: one_wide.time / four_wide.time
    at: {kernel: wide_loads}
    cases:
      narrow: {LOAD_BYTES: 4, IN_FLIGHT: 1}
      four_narrow: {LOAD_BYTES: 4, IN_FLIGHT: 4}
      one_wide: {LOAD_BYTES: 16, IN_FLIGHT: 1}
      four_wide: {LOAD_BYTES: 16, IN_FLIGHT: 4}
      uncached: {flags: -Xptxas -dlcm=cg}
  bypassing-l1:
    effect: uncached.time / four_wide.time
    at: {kernel: wide_loads}
    cases:
      narrow: {LOAD_BYTES: 4, IN_FLIGHT: 1}
      four_narrow: {LOAD_BYTES: 4, IN_FLIGHT: 4}
      one_wide: {LOAD_BYTES: 16, IN_FLIGHT: 1}
      four_wide: {LOAD_BYTES: 16, IN_FLIGHT: 4}
      uncached: {flags: -Xptxas -dlcm=cg}
figures:
- name: in_flight
  question: How many bytes must a thread have in flight?
  answered_by: [one-narrow-load-starves, bytes-in-flight-decide]
  where: {kernel: wide_loads, flags: ''}
  x: IN_FLIGHT
  x_label: loads in flight in each thread
  y: gb_per_s
  labels:
    loads of 4 bytes: {LOAD_BYTES: 4}
    loads of 8 bytes: {LOAD_BYTES: 8}
    loads of 16 bytes: {LOAD_BYTES: 16}
modelled: true
