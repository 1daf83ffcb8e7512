answer:
  says: >-
    It seems not. CUB's sum, and a sum in which the last block adds, take about as long as the atomic one.
    The copy to the host makes these times noisy, so the intervals can be too wide for a verdict. An atomic
    addition for every element is over a hundred times as slow.
  holds: [repeatable-last-block, repeatable-by-cub, repeatable-atomic-each]

background: >-
  Atomic additions arrive in any order, so a float sum that ends with them rounds differently on each call.
  Shanmugavelu and others timed several ways of finishing a sum of doubles. They found that those whose bits
  repeat were within a few percent of the atomic one. Their times include copying the result to the host,
  and so do ours.

pairs:
  - kernels: [atomic_finish, threadfence]
    says: Both reduce each block in the same way. They differ only in how the blocks' sums are joined.

causes:
  - says: Most of the time goes into reading the input, which is the same however the sum is finished.
    explains: {holds: [repeatable-last-block, repeatable-by-cub]}
