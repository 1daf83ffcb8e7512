#import "../displays.typ": *

#let own = n.with("repeatable_sum")
#let theirs(id) = claims.at("repeatable-" + id).published
#let on-the-gpu = ("repeatable-last-block", "repeatable-by-cub")
#let finishes = on-the-gpu + ("repeatable-on-the-host",)
#let level(body) = within(finishes.map(effect).flatten(), 0.9, 1.1, body)
#let without-copy(id) = each(claims.at("repeatable-" + id).before.on, found => found)

= What does a repeatable sum cost?

#part[The claim] The simplest way to join the blocks' sums is an atomic addition from each block. Those arrive in any order, so a float sum rounds differently from call to call.
Shanmugavelu and others found that sums whose bits repeat are within a few percent of that _atomic finish_, on a V100 and a GH200 #cite-as("shanmugavelu"). We have their times second-hand.

#part[Our test] Like them, we sum $2^22$ doubles, take the best launch shape of each kernel, and include copying the result to the host. We time the calls with a trace of the GPU's activity.
Our first test left the copy out, except where the CPU adds the blocks' sums. That was unfair to the CPU, and we changed the test after seeing it lose.

#part[What we measured] #level[A sum in which the last block adds takes #e("repeatable-last-block") times as long as the atomic finish. CUB takes #e("repeatable-by-cub") times as long, and adding on the CPU #e("repeatable-on-the-host") times] (@repeatable_sum-finishes).
#finding("inconclusive", finishes)[But the copy adds #own("copy-us") µs on average, and that varies from process to process. That makes the intervals too wide for a verdict.]
#within(without-copy("last-block") + without-copy("by-cub"), 0.9, 1.1)[Without the copy, the last block's sum takes #span(without-copy("last-block")) times as long as the atomic finish, and CUB #span(without-copy("by-cub")) times.]
#holds("repeatable-bits-differ")[The last block's sum did repeat its bits, and the atomic finish did not.]

On their GH200, the last block's sum took #theirs("last-block") times as long as the atomic finish, and CUB #theirs("by-cub") times.
#below(on-the-gpu.map(effect).flatten(), 1.03)[We find no such loss, so those ratios count as not reproduced. With the copy, our intervals are too wide to rule out a loss that small.]
#holds("repeatable-atomic-each")[One atomic addition for every element takes #e("repeatable-atomic-each") times as long, where they found #theirs("atomic-each").]

#plot("repeatable_sum", "finishes", level[All four take about the same time. Every bar includes a copy to the host.])

#part[Why] We infer that the finish is too small a part of the work to matter. It joins a few hundred sums, after the kernel has read four million elements.
