#import "/markdown.typ": *

NVIDIA's one-launch sample was #theirs("fence-twice-as-fast") times as fast as its two-launch sample on a Tegra X2.
On 2 SMs we measure #s("fence-twice-as-fast") (#grade("fence-twice-as-fast")).
#explanation("threadfence")
Without the memset, the ratio is #n("threadfence", "gap-without-memset").
