#import "/markdown.typ": *

The first optimisation in Mark Harris's well-known slides removes both, and made his kernel #theirs("ladder-step-1") times as fast.
On 16 SMs, as many as his G80 had, we measure #s("ladder-step-1") (#grade("ladder-step-1")).
#explanation("reduce0_vs_reduce1")
In a second test, with a larger input on the whole GPU, replacing the modulo by a bit mask makes the kernel #e("modulo-costs") times as fast.
Also moving the work to consecutive threads cuts that to #n("reduce0_vs_reduce1", "both-changes"), partly because of bank conflicts in shared memory.
