answer:
  says: >-
    The library comes near on the largest tensors, but it misses all three of our targets. It is far
    ahead of torch.compile on logsumexp, and about level with it on sums.
  contradicted: [axes-beat-pytorch, axes-never-far-behind, axes-near-the-floor]

background: >-
  Real programs seldom sum a whole array. They sum columns for a bias gradient, take means and
  variances for normalisation, and take logsumexp or argmax over a vocabulary.

excerpts: [include/reduction_lab/reducers/logsumexp.cuh#LogSumExp]
