title: Reductions over axes
question: Are reductions over a tensor's axes nearly as fast as just reading it?
defaults:
  kernel: [tuned, torch, torch_compiled, read_floor]
  task: axes
cases:
- dtype: bf16
  params: {operation: sum, shape: 16384x4096, axes: 0}
- dtype: f32
  params: {operation: sum, shape: 65536x768, axes: 0}
- dtype: f32
  params: {operation: sum, shape: 4194304x3, axes: 0}
- dtype: bf16
  params: {operation: sum, shape: 2048x1024, axes: 0}
- dtype: f32
  params: {operation: sum, shape: 64x1024x1024, axes: 1}
- dtype: bf16
  params: {operation: sum, shape: 32x197x768, axes: 1}
- dtype: bf16
  params: {operation: var_mean, shape: 64x256x56x56, axes: 0 2 3}
- dtype: bf16
  params: {operation: var_mean, shape: 64x56x56x256, axes: 0 1 2}
- dtype: bf16
  params: {operation: var_mean, shape: 16384x4096, axes: 1}
- dtype: f32
  params: {operation: var_mean, shape: 16777216, axes: 0}
- dtype: bf16
  params: {operation: logsumexp, shape: 4096x128256, axes: 1}
- dtype: f32
  params: {operation: logsumexp, shape: 32x128256, axes: 1}
- dtype: bf16
  params: {operation: logsumexp, shape: 2048x50257, axes: 1}
- dtype: f32
  params: {operation: argmax, shape: 1x151936, axes: 1}
- dtype: bf16
  params: {operation: argmax, shape: 64x151936, axes: 1}
- dtype: f32
  params: {operation: argmax, shape: 65536x1000, axes: 1}
- dtype: bf16
  params: {operation: abs_max, shape: 8192x4096, axes: 0 1}
- dtype: bf16
  params: {operation: norm, shape: 8192x4096, axes: 1}
- dtype: f32
  params: {operation: norm, shape: 16777216, axes: 0}
- dtype: f32
  params: {operation: min_max, shape: 16777216, axes: 0}
twin: {kernel: tuned, operation: sum, shape: 16384x4096}
claims:
- id: axes-beat-pytorch
  says: The library averages at least 1.25 times the speed of the better of eager and compiled PyTorch.
  checks:
  - effect: geomean(min(torch.time, torch_compiled.time) / tuned.time)
    across: [operation, shape]
    at_least: 1.25
- id: axes-never-far-behind
  says: On its worst shape, the library has at least 0.97 times the speed of the better PyTorch.
  checks:
  - effect: least(min(torch.time, torch_compiled.time) / tuned.time)
    across: [operation, shape]
    at_least: 0.97
- id: axes-near-the-floor
  says: From 64 MiB, the library takes on average at most 1.12 times as long as reading the input.
  at:
    shape: [16384x4096, 65536x768, 64x1024x1024, 64x256x56x56, 64x56x56x256, 16777216, 4096x128256, 2048x50257,
      65536x1000, 8192x4096]
  checks:
  - effect: geomean(tuned.time / read_floor.time)
    across: [operation, shape]
    at_most: 1.12
numbers:
  over-eager:
    effect: geomean(torch.time / tuned.time)
    across: [operation, shape]
  over-compiled:
    effect: geomean(torch_compiled.time / tuned.time)
    across: [operation, shape]
  logsumexp-over-compiled:
    effect: geomean(torch_compiled.time / tuned.time)
    at: {operation: logsumexp}
    across: [operation, shape]
  sums-over-compiled:
    effect: geomean(torch_compiled.time / tuned.time)
    at: {operation: sum}
    across: [operation, shape]
figures:
- name: over_compiled
  question: How many times as fast as torch.compile is the library on each shape?
  answered_by: [axes-beat-pytorch, axes-never-far-behind]
  where: {kernel: tuned}
  y_label: times as fast
  relative_to: {kernel: torch_compiled}
  labels:
    "sum of 16384\xD74096, axis 0": {operation: sum, shape: 16384x4096}
    "sum of 65536\xD7768, axis 0": {operation: sum, shape: 65536x768}
    "sum of 4194304\xD73, axis 0": {operation: sum, shape: 4194304x3}
    "sum of 2048\xD71024, axis 0": {operation: sum, shape: 2048x1024}
    "sum of 64\xD71024\xD71024, axis 1": {operation: sum, shape: 64x1024x1024}
    "sum of 32\xD7197\xD7768, axis 1": {operation: sum, shape: 32x197x768}
    "variance of 64\xD7256\xD756\xD756, axes 0, 2, 3": {operation: var_mean, shape: 64x256x56x56}
    "variance of 64\xD756\xD756\xD7256, axes 0, 1, 2": {operation: var_mean, shape: 64x56x56x256}
    "variance of 16384\xD74096, axis 1": {operation: var_mean, shape: 16384x4096}
    variance of 16777216: {operation: var_mean, shape: 16777216}
    "logsumexp of 4096\xD7128256, axis 1": {operation: logsumexp, shape: 4096x128256}
    "logsumexp of 32\xD7128256, axis 1": {operation: logsumexp, shape: 32x128256}
    "logsumexp of 2048\xD750257, axis 1": {operation: logsumexp, shape: 2048x50257}
    "argmax of 1\xD7151936, axis 1": {operation: argmax, shape: 1x151936}
    "argmax of 64\xD7151936, axis 1": {operation: argmax, shape: 64x151936}
    "argmax of 65536\xD71000, axis 1": {operation: argmax, shape: 65536x1000}
    "largest magnitude of 8192\xD74096": {operation: abs_max, shape: 8192x4096}
    "norm of 8192\xD74096, axis 1": {operation: norm, shape: 8192x4096}
    norm of 16777216: {operation: norm, shape: 16777216}
    min and max of 16777216: {operation: min_max, shape: 16777216}
- name: over_floor
  question: How much longer than reading the tensor does the library take?
  answered_by: [axes-near-the-floor]
  where: {kernel: tuned}
  y_label: times as long
  relative_to: {kernel: read_floor}
  slowdown: true
  labels:
    "sum of 16384\xD74096, axis 0": {operation: sum, shape: 16384x4096}
    "sum of 65536\xD7768, axis 0": {operation: sum, shape: 65536x768}
    "sum of 4194304\xD73, axis 0": {operation: sum, shape: 4194304x3}
    "sum of 2048\xD71024, axis 0": {operation: sum, shape: 2048x1024}
    "sum of 64\xD71024\xD71024, axis 1": {operation: sum, shape: 64x1024x1024}
    "sum of 32\xD7197\xD7768, axis 1": {operation: sum, shape: 32x197x768}
    "variance of 64\xD7256\xD756\xD756, axes 0, 2, 3": {operation: var_mean, shape: 64x256x56x56}
    "variance of 64\xD756\xD756\xD7256, axes 0, 1, 2": {operation: var_mean, shape: 64x56x56x256}
    "variance of 16384\xD74096, axis 1": {operation: var_mean, shape: 16384x4096}
    variance of 16777216: {operation: var_mean, shape: 16777216}
    "logsumexp of 4096\xD7128256, axis 1": {operation: logsumexp, shape: 4096x128256}
    "logsumexp of 32\xD7128256, axis 1": {operation: logsumexp, shape: 32x128256}
    "logsumexp of 2048\xD750257, axis 1": {operation: logsumexp, shape: 2048x50257}
    "argmax of 1\xD7151936, axis 1": {operation: argmax, shape: 1x151936}
    "argmax of 64\xD7151936, axis 1": {operation: argmax, shape: 64x151936}
    "argmax of 65536\xD71000, axis 1": {operation: argmax, shape: 65536x1000}
    "largest magnitude of 8192\xD74096": {operation: abs_max, shape: 8192x4096}
    "norm of 8192\xD74096, axis 1": {operation: norm, shape: 8192x4096}
    norm of 16777216: {operation: norm, shape: 16777216}
    min and max of 16777216: {operation: min_max, shape: 16777216}
