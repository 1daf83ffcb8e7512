answer:
  says: >-
    They may. Returning does not hang, and it makes the kernel faster.
  holds: [early-return-no-deadlock, early-return-faster]

background: >-
  In the halving loop, most threads soon have nothing left to do. Someone asked whether they may
  return instead of waiting at each barrier. The answers found no hang and a gain on a K20c, put
  that down to retired warps skipping the loop's checks, and warned that it may go if the returning
  threads are scattered. One advised against it, for fear of deadlock on other cards. The published pair has undefined behaviour, so we add well-defined ones.

pairs:
  - kernels: [reduce3, reduce3_early_return]
    says: The same lanes add. The others have ended, instead of going round the loop.
    lanes: &plain [{}, {}]
  - kernels: [reduce3_early_return, reduce3_scattered_return]
    says: With the working threads spread over the warps, no warp can retire until the last steps.
    lanes: *plain

figure: sms

causes:
  - says: A barrier waits only for threads that have not exited, so returning cannot hang it.
    holds: [early-return-no-deadlock]
  - says: A warp whose lanes have all returned issues nothing more, and that is the gain.
    explains: &faster {holds: [early-return-faster]}
    holds: [retired-warps-skip-checks]
  - says: A warp with one lane left still issues every instruction, so scattering costs much of it.
    holds: [return-needs-locality]

headline:
  question: May a thread with no work left return, while the others go on to a barrier?
  claim: early-return-faster
  ratio: waiting over returning, in the published kernels
  beside: {packed-gain: well-defined kernels}
  cause:
    says: >-
      The gain is largest when all the threads of a warp return, since that warp then issues no more instructions.
      In our tests no barrier waited for a thread that had returned, but we have tested only Hopper GPUs.
    explains: *faster
    holds: [early-return-no-deadlock, retired-warps-skip-checks]
