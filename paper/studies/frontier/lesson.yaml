answer:
  says: >-
    Yes, on average. This project has a library of its own, which finishes in one launch with no fence. That saves a few microseconds on each call.
  holds: [tuned-beats-cub, tuned-beats-cub-for-all-types]

background: >-
  Our library, called `tuned` in the code, is the ladder's last kernel with more bytes in flight and a cheaper finish.
  We compare it with the default call of the toolkit's CUB, which finishes with a second launch. The newest CUB also has a mode that finishes with atomics.
  No reduction can be much faster than a kernel that only reads the input.

pairs:
  - kernels: [tuned_two_launches, tuned_fenced]
    title: One launch
    says: Both kernels load as our library does. The first finishes as CUB does, and the second with a fence and a ticket.
    at: &middle {n: 2^20, protocol: cold}
    machine_code: {marks: MEMBAR|ATOMG, says: "On so small an input, the fences (`MEMBAR`) and the ticket (`ATOMG`) cost less than a second launch."}
  - kernels: [tuned_fenced, tuned_late_ticket]
    title: No fence
    says: >-
      Each block now stores its sum together with a check word that is computed from it. A fence makes sure that the sum arrives before the ticket does.
      Here the last block instead rereads each sum until its check word fits, which shows that it has arrived.
    at: *middle
    machine_code: {marks: MEMBAR|128\.STRONG, says: "The fences (`MEMBAR`) are gone. One store of 128 bits writes the sum and its check word."}

excerpts:
  - include/reduction_lab/detail/kernels/array.cuh#reduce_kernel
  - include/reduction_lab/detail/grid/ticket.cuh#grid_reduce

causes:
  - says: >-
      At middle sizes, most of the lead is the second launch that CUB makes and we do not.
      On the smallest inputs CUB also needs only one launch. On gigabytes, memory limits both alike.
    explains: &lead {holds: [tuned-beats-cub]}
    holds: [second-launch-costs]

headline:
  question: Can a reduction be faster than CUB?
  claim: tuned-beats-cub
  ratio: CUB over ours, 4 KiB to 4 GiB
  measures: Our float sum's speed-up over CUB, on average from 4 KiB to 4 GiB.
  beside:
    over-fastest-mode: over CUB's best version and mode
    back-to-back: for many calls in a row
    graph: inside a CUDA graph
  cause: {says: "Most of the lead comes from using one launch where CUB uses two.", explains: *lead, holds: [second-launch-costs]}
