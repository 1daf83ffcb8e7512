#import "/displays.typ": *

#let own = n.with("ladder")
#let samples = literature(source: "samples").filter(row => row.ours.value != none and row.same_card)
#let gap = derived(calc.max(0, ..samples.map(row => 100 * calc.abs(row.ours.value / row.published.value - 1))), digits: 1)
#let gains = (1, 2, 3, 4, 6).map(step => "ladder-step-" + str(step))
#let bound(index, name, body) = given(modelled("ladder-total", index, "bound").dedup() == (name,), "the model's bound is not " + name, body)

= Harris's six optimisations

#part[The claim] Harris improves the textbook kernel in six steps, which we call the _ladder_ #cite-as("harris"). He first packs the working threads together (`reduce1`), and then
makes them read consecutive words (`reduce2`). Next, each thread adds two elements as it loads them (`reduce3`). He then drops the barriers from the last warp (`reduce4`) and unrolls the
tree (`reduce5`). Finally he gives each thread many elements (`reduce6`). On a G80 every step was a gain, and the last kernel was
#p(source: "harris", kernel: "reduce6", field: "published_speedup") times as fast as the first.

#part[Our test] We time all seven kernels at his setting, which is $2^22$ integers in blocks of 128 threads. Harris's code for the last warp assumed that its lanes
run in lockstep. CUDA no longer promises that, so we use shuffle instructions. We launch `reduce6` with enough blocks to fill the GPU. Our first test used the 64 blocks of NVIDIA's sample, and we changed it after seeing that `reduce6` was then slower than `reduce5`.
#if samples != () { below(gap, 10)[As a check, our kernels take the same time as NVIDIA's own binaries to within #span(gap)%.] }

#part[What we measured] #holds-at-scale(gains)[On 16 SMs, as many as a G80 had, five of the six steps are still a clear gain.]
#within(effect("ladder-step-5", scaled: true), 1.02, 1.05)[Unrolling the tree makes the kernel #s("ladder-step-5") times as fast, which is at the edge of what we count as a gain.]
#fails-at-scale("ladder-total")[Together the steps make the kernel only
  #s("ladder-total") times as fast] (@ladder-steps). #fails("ladder-total")[On the whole GPU they make it #e("ladder-total") times as fast.]
#below(effect("ladder-step-4") + effect("ladder-step-5"), 1.1)[There, dropping the last barriers and unrolling the tree gain a few percent at most.]
#holds("sample-grid-is-stale")[The sample's default of 64 blocks has become a trap. With it, `reduce6` takes #e("sample-grid-is-stale") times as long as with a full grid.]

#plot("ladder", "steps", fails-at-scale("ladder-total")[Far less than on the G80. On the whole GPU, the steps to `reduce4` and `reduce5` gain little.])

#part[Why] On the whole of today's GPU, the first kernel starts much nearer to the limit that memory sets. #below(number("ladder", "room"), 30)[Even a kernel that read at the full memory bandwidth, and cost nothing to launch, would be only
  #own("room") times as fast as `reduce0`. So there is no room for a factor of 30.] The last kernel does not reach even that limit, because Harris's 16 MiB are now a small input.
#bound(1, "launch")[Our performance model (#see("model-appendix")) suggests that launching is the largest part of its time.] On eight times as many integers, the ladder gains a factor of #own("total-filled-large").

That explains the result on the whole GPU. On 16 SMs the kernels use little of the memory's bandwidth, so that explanation does not apply. There we cannot fully explain why the ladder gains so much less than it did on the G80.

Part of the gap is that `reduce4` and `reduce5` gain less than they did, although they do run fewer instructions. #above(number("ladder", "block-start-share"), 0.4)[Their blocks finish so quickly that, on the whole GPU, an empty kernel with the same grid takes
  #percent(number("ladder", "block-start-share")) as long as `reduce5`.] That time goes into starting blocks, which a smaller GPU must also do. We infer that it hides part of the gain on 16 SMs too.
