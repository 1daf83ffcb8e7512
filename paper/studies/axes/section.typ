#import "/displays.typ": *
#import "drawn.typ": *

#let found = number.with("axes")
#let own = n.with("axes")
#let far = outcomes("axes-near-the-floor").pairs().filter(((_, on)) => on.verdict == "contradicted")

= Any axes of a tensor

Real programs sum columns for a bias gradient, take variances for normalisation, and take logsumexp or argmax over a vocabulary.
We compare with eager PyTorch, and with `torch.compile`, which tunes a kernel for each shape. We do not time its compiling.

#drawn-headline
On our worst shape we have #on-drawn(WORST) times PyTorch's speed. Our target was 0.80.
A call takes on average #on-drawn(OVER-FLOOR) times as long as moving its bytes. Our target was at most 1.22.
On strided views, integers and doubles we are #on-drawn(OVER-BETTER, group: "other") times as fast as PyTorch. On small inputs we have #on-drawn(OVER-BETTER, group: "small") times its speed.
These are medians of nine cold calls from Python, with no intervals.

The rest of this section covers 20 common shapes that we did tune for. We timed them on the #short-name(first), in floats and in bfloat16.
On those, our library is on average #e("axes-beat-pytorch") times as fast as the faster PyTorch. Our target was 1.25. The claim that we reach it #tally("axes-beat-pytorch").
Against eager PyTorch alone, it is #own("over-eager") times as fast.
#above(found("logsumexp-over-compiled"), 1.5)[The lead is uneven (@axes-over_compiled). For logsumexp, we are #own("logsumexp-over-compiled") times as fast as `torch.compile`.]
#within(found("sums-over-compiled"), 1, 1.2)[For sums we are only #own("sums-over-compiled") times as fast.]
#within(effect("axes-never-far-behind"), 0.9, 1)[On our worst shape, we have #e("axes-never-far-behind") times the speed of the faster PyTorch. Our target was 0.97. The claim that we reach it #tally("axes-never-far-behind").]

On tensors of 64 MiB or more, a call takes on average #e("axes-near-the-floor") times as long as the read floor. Our target was at most 1.12.
#for (gpu, on) in far [On the #short-name(gpu) the ratio is #on.text, which misses that target. ]
#if "axes" in gpus.at(first).edited [We have edited these kernels since we timed the 20 shapes.]

#plot("axes", "over_compiled", within(effect("axes-never-far-behind"), 0.9, 1)[The library is much faster on some shapes, and a little faster on most of the others. On a few it is slower.])
