answer:
  says: >-
    On 20 common shapes that we tuned it on, our library takes little longer than reading a large tensor.
    On random shapes it beats PyTorch on average, but loses on about a fifth of them.
  holds: [axes-near-the-floor]

background: >-
  Real programs seldom sum a whole array. They sum columns for a bias gradient, take means and
  variances for normalisation, and take logsumexp or argmax over a vocabulary.

excerpts: [include/reduction_lab/reducers/logsumexp.cuh#LogSumExp]
