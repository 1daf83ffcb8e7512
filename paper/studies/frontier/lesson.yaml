answer:
  says: >-
    One launch with no fence is faster than CUB on average, for every type and operation.
  holds: [tuned-beats-cub, tuned-beats-cub-for-all-types]

background: >-
  The ladder should end in something worth using. tuned is this project's library, and cub is
  CUB's DeviceReduce. read_floor only reads the input, so no reduction can be much faster.

pairs:
  - kernels: [tuned_two_launches, tuned_fenced]
    says: These have the library's loads, and finish as CUB does and as NVIDIA's sample does.
  - kernels: [tuned_fenced, tuned_late_ticket]
    says: >-
      A partial sum that shows for itself that it has arrived needs no fence. The library, below,
      also takes its ticket before its loads.

excerpts:
  - include/reduction_lab/detail/kernels/array.cuh#reduce_kernel
  - include/reduction_lab/detail/grid/ticket.cuh#grid_reduce

causes:
  - says: >-
      At middle sizes, most of the lead is the second launch that CUB makes and tuned does not. It
      is a few microseconds a call. On gigabytes the memory bus limits both alike.
    explains: &lead {holds: [tuned-beats-cub]}
    holds: [second-launch-costs]

headline:
  question: Can a reduction be faster than CUB?
  claim: tuned-beats-cub
  ratio: CUB over ours, 4 KiB to 4 GiB
  beside:
    over-fastest-mode: over CUB's fastest mode at each size
    back-to-back: for many calls in a row
    graph: inside a CUDA graph
  cause: {says: "Most of the lead comes from using one launch where CUB uses two.", explains: *lead, holds: [second-launch-costs]}
