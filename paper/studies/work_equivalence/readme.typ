#import "/markdown.typ": *

A programmer spread a loop of integer multiplications over blocks of 128 threads, and it took #theirs("unequal-work-slower") times as long as with blocks of 32.
He did not name his GPU, but his profiler's counts suggest that it had 30 SMs. On 30 SMs we measure #s("unequal-work-slower") (#grade("unequal-work-slower")).
The whole GPU has idle room for the extra threads, and there the larger blocks take only #e("unequal-work-slower") times as long.
#explanation("work_equivalence")
With floats in place of integers, the counter and the branch do cost time, and we measure #n("work_equivalence", "float-gap").
