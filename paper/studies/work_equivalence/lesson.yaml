answer:
  says: >-
    They ran more instructions. That costs time on as few SMs as the asker had.
  holds: [unequal-work-more-instructions]
  holds_at_scale: [unequal-work-slower]

background: >-
  An asker ran a loop as 32 threads with 12 terms a round, and then as 128 threads with 4. The second
  had four times the occupancy, and was slower. An answer saw that the work was not the same. The
  card is not named. The asker's counts point to 30 SMs, so we take it for a GT200.

pairs:
  - kernels: [work_32x12, work_128x4]
    says: >-
      Both launch the loop shown below. Each picture is one round, with a row for each term, so the
      work is the filled area.
    lanes:
      - {block: 32, rounds: 800, call: "work<12>(words, 1, 0)"}
      - {block: 128, rounds: 800, call: "work<4>(words, 1, 0)"}

excerpts: [common/work.cuh#work, common/minimal_work.cuh#minimal_work]

causes:
  - says: >-
      The asker's counts show that his card ran one instruction for each term and three for the loop.
      Our loop of that form has the same counts.
    holds: [minimal-loop-is-the-askers]
  - says: >-
      Four times the threads with a third of the terms is a third more work. Four times as many
      warps also run the loop's own three instructions.
    explains: &slower {holds_at_scale: [unequal-work-slower]}
    holds: [unequal-work-more-instructions]
  - says: >-
      Today's integer multiplier takes a warp's instruction only every other cycle, so the loop's own
      instructions run in the gaps for free. Float multiply-adds leave no such gaps, and then the
      ratio is close to the published one.
    explains: {holds: [multiplier-hides-the-loop]}
  - says: >-
      On a whole card of today, 780 warps are too few to hide the latency of arithmetic. The extra
      warps then cost nothing, and the order turns over.
    explains: {contradicted: [unequal-work-slower]}
  - says: Beyond that, occupancy does not matter here. A quarter of the most is enough.
    holds: [occupancy-not-needed]

headline:
  question: Why were more threads slower for the same work?
  claim: unequal-work-slower
  ratio: 128 threads over 32
  beside: {float-gap: "with float terms, on 30 SMs"}
  cause:
    says: >-
      The work was not the same: the larger blocks did a third more arithmetic, and four times as many
      warps ran the loop's counter and branch. We infer that our gap is smaller because our GPU runs the counter
      and the branch while it waits for the multiplications.
    holds: [unequal-work-more-instructions, multiplier-hides-the-loop]
    explains: *slower
