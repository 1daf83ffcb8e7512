#import "/markdown.typ": *

His slides improve one kernel in a ladder of six steps, which made it #theirs("ladder-total") times as fast on a G80.
We measure #s("ladder-total") on 16 SMs (#grade("ladder-total")), and #e("ladder-total") on the whole GPU.
#explanation("ladder")
On 16 SMs, we cannot fully explain why the gain is so much smaller than his.
