answer:
  says: >-
    Hardly. The published gap came from a memset that only one of the two samples timed. With many
    blocks, launching again is faster.
  holds: [memset-makes-the-gap, fence-crossover]

background: >-
  A block cannot safely wait for one that may not have started, so a reduction usually ends with a
  second launch. One of
  NVIDIA's samples does without: each block stores its sum, fences and takes a ticket, and the last
  one adds the rest. On a forum this was twice as fast on a Tegra X2, and the two differed by a
  fifth on a V100. An answer said that it saves a launch and adds work to every block.

pairs:
  - kernels: [reduce6, threadfence]
    says: >-
      The second picture is of the block that takes the last ticket, which goes through the tree
      twice. Every other block ends after the first.
    lanes:
      - {call: "reduce<Value, 128>(input, output, n)"}
      - {call: "reduce<Value, 128>(input, n, words, output, output)"}

figure: memset

causes:
  - says: >-
      The published gap is not between the two algorithms. In CUDA 8.0 to 10.2, the two-launch sample
      cleared its whole input with cudaMemset while its timer ran. The one-launch sample did not.
    holds: [memset-makes-the-gap]
  - says: >-
      The memset nearly doubles the time of a read that uses all the bandwidth. It adds little to a read
      that is bound by latency. We infer that the V100's smaller gap was of that kind, but its post gives no arguments.
    holds: [memset-gap-follows-bandwidth]
  - says: >-
      With many blocks the fence loses. One small block must read every partial sum, where a
      relaunch reads them in parallel, and every block pays for a fence and an atomic.
    explains: {holds: [fence-crossover]}
    holds: [fence-costs-each-block]

headline:
  question: Is a reduction in one launch, with a memory fence, twice as fast as one in two launches?
  claim: fence-twice-as-fast
  ratio: two launches and the memset, over one launch
  beside: {gap-without-memset: "without the memset, on 2 SMs"}
  cause:
    says: The fence is not the cause. The two-launch sample of that time also cleared its whole input with cudaMemset while its timer ran.
    holds: [memset-makes-the-gap]
