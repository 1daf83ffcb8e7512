answer:
  says: >-
    On the largest tensors, the library takes little longer than reading them. It is much faster than
    torch.compile for logsumexp, and only a little faster for sums.
  holds: [axes-beat-pytorch]

background: >-
  Real programs seldom sum a whole array. They sum columns for a bias gradient, take means and
  variances for normalisation, and take logsumexp or argmax over a vocabulary.

excerpts: [include/reduction_lab/reducers/logsumexp.cuh#LogSumExp]
