// The speed of the library, for its page in the manual.
#import "/markdown.typ": *
#import "/studies/axes/drawn.typ": *

These figures come from `./reproduce`. Unless a row says otherwise, a time is #link("method.md#protocols")[`cold`], and CUB is
the default call of the toolkit's version. A figure is the geometric mean over sizes from 4 KiB to 4 GiB.
#for (gpu, card) in gpus {
  let edited = ("frontier", "exact_sum", "rows", "segments", "argmax").filter(name => name in card.edited)
  if edited != () [The #card.name's figures from these studies were measured with older kernels than today's: #edited.map(raw).join(", "). ]
}

#by-card(
  [speed over CUB],
  ([`Sum` of `f32`, over the toolkit's CUB], effect("tuned-beats-cub")),
  ([`Sum`, over the newest CUB], effect("tuned-beats-cub", check: 1)),
  ([`Sum`, over CUB's fastest mode at each size], number("frontier", "over-fastest-mode")),
  ([`Sum`, for many calls in a row], number("frontier", "back-to-back")),
  ([`Sum`, inside a CUDA graph], number("frontier", "graph")),
  ([the worst type and operation], effect("tuned-beats-cub-for-all-types")),
  ([the worst single case, odd sizes and addresses included], effect("tuned-never-slower")),
  ([`ExactSum`, over CUB's default, which is not exact], effect("exact-beats-cub")),
  ([`ExactSum`, at the worst size], number("exact_sum", "least-over-cub")),
  ([`ExactSum`, over CUB's fastest mode at each size], number("exact_sum", "over-fastest-mode")),
  ([`ExactSum`, inside a CUDA graph], number("exact_sum", "graph")),
  ([`ExactSum`, over CUB's `gpu_to_gpu` mode, up to 1 GiB], number("exact_sum", "over-card-to-card")),
  ([`ArgMax`, up to 256 MiB], effect("arg-beats-cub")),
  ([`Dot`, up to 256 MiB, over the faster of a scalar and a `float4` transform], number("argmax", "dot-over-cub")),
  ([row sums of 4 and 256 MiB, over the faster of CUB and PyTorch], effect("rows-beat-the-better-peer")),
  ([segment sums of 256 MiB, over CUB's fastest call], effect("segments-beat-cub")),
  ([segment sums, on the worst of three mixes of lengths], effect("segments-faster-than-cub")),
)

CUB has three _modes_. Its default gives the same bits on every run, `gpu_to_gpu` gives the same bits on every GPU, and the
atomic mode promises neither.

CUB's fastest call for segments is `ReduceByKey`, with the keys made beforehand and outside the time.

The read floor is a kernel that only reads the input. From 1 GiB, `Sum`, `Min` and `Max` take at most
#n("frontier", "percent-over-floor")% longer than it on the #name-of(first). The other calls are further from it:

#by-card(
  [time over the read floor],
  ([`ArgMax`, mean], number("argmax", "over-floor")),
  ([row sums of 256 MiB, mean], number("rows", "over-floor")),
  ([row sums of 256 MiB, worst length], number("rows", "worst-over-floor")),
  ([segment sums, worst mix], number("segments", "over-floor")),
)

In the worst case, the RMS error of a float `Sum` is #e("tuned-as-accurate-as-cub") times CUB's.
The transforms are not timed. The #link("../paper/paper.pdf")[paper] has the intervals, and shows where the gain comes from.

#verbatim("### Tensors of any shape")

#drawn-headline

These figures come from #raw("benchmarks/ops_shapes.py --seed " + str(drawn.seed)), which calls the #link("python.md")[Python package]. We first ran that seed after the tuning had ended.
Each tensor has 2 to 4 axes. The script picks its sizes, its type, the operation and the axes to reduce at random. Half of the shapes have odd sizes.

We compare with PyTorch #drawn.pytorch.split("+").first(), both eager and under `torch.compile`, which tunes a kernel for each shape. The _better PyTorch_ is whichever is faster on a shape.
The _floor_ is a kernel that only reads as many bytes as the input has, and writes as many as the results have. Each call starts with a cold cache, and means are geometric.

#let groups = (dense: "dense, 2^22 to 2^27 elements", other: "views and other types", small: "2^10 to 2^22 elements")
#markdown-table(
  (drawn-gpu, ..groups.values()),
  ..drawn.dense.keys().map(measure => (measure, ..groups.keys().map(group => on-drawn(measure, group: group)))),
)

`paper/studies/axes/drawn_shapes.csv` has the time of each shape. On most small inputs, the library and `torch.compile` are within two microseconds of each other. The library is the slower one on about half of them.
A view such as `x[..., ::2]` cannot reach the floor, because the GPU also fetches the elements that it skips.
