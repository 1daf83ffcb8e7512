#import "/displays.typ": *

#let own = n.with("repeatable_sum")
#let theirs(id) = claims.at("repeatable-" + id).published
#let on-the-gpu = ("repeatable-last-block", "repeatable-by-cub")
#let finishes = on-the-gpu + ("repeatable-on-the-host",)
#let no-slower(body) = below(finishes.map(effect).flatten(), 1.03, body)
#let without-copy(id) = each(claims.at("repeatable-" + id).before.on, found => found)

= What does a repeatable sum cost?

#part[The claim] The simplest way to join the blocks' sums is an atomic addition from each block. Those arrive in any order, so a float sum rounds differently from call to call.
Shanmugavelu and others found that sums whose bits repeat are within a few percent of that _atomic finish_, on a V100 and a GH200 #cite-as("shanmugavelu"). We have their times second-hand.

#part[Our test] We compare the atomic finish with three repeatable sums. In one, the last block to finish adds up the blocks' sums. In another, the CPU adds them up. The third is CUB's.
Like the source, we sum $2^22$ doubles, take the best launch shape of each kernel, and include copying the result to the host. We time the calls with a trace of the GPU's activity.
At first only the CPU's sum paid for a copy, which was unfair. We added the copy to the others after seeing the CPU lose.

#part[What we measured] #no-slower[The last block's sum takes #e("repeatable-last-block") times as long as the atomic finish. CUB takes #e("repeatable-by-cub") times as long, and the CPU's sum #e("repeatable-on-the-host") times] (@repeatable_sum-finishes).
These ratios are noisy, because the time of the copy varies from process to process. On average, the atomic finish takes #own("atomic-us") µs, of which the copy adds #own("copy-us") µs.
#within(without-copy("last-block") + without-copy("by-cub"), 0.9, 1.1)[Without the copy, the last block's sum takes #span(without-copy("last-block")) times as long as the atomic finish, and CUB #span(without-copy("by-cub")) times.]
#holds("repeatable-bits-differ")[The last block's sum did repeat its bits, and the atomic finish did not.]

On their GH200, the last block's sum took #theirs("last-block") times as long as the atomic finish, and CUB #theirs("by-cub") times.
#below(on-the-gpu.map(effect).flatten(), 1.03)[On our GPU the atomic finish wins neither comparison, so we grade both ratios as not reproduced.]
#finding("inconclusive", "repeatable-last-block")[The first of these grades is uncertain, because our confidence interval is wider than the slowdown that they found.]
#holds("repeatable-atomic-each")[One atomic addition for every element takes #e("repeatable-atomic-each") times as long, where they found #theirs("atomic-each").]

#plot("repeatable_sum", "finishes", no-slower[The repeatable sums take no longer than the atomic finish, although the times are noisy. Every bar includes a copy to the host.])

#part[Why] We infer that the finish is too small a part of the work to matter. It joins a few hundred sums, after the kernel has read four million elements.
The atomic finish also has a cost of its own, because its output must be zeroed first.
