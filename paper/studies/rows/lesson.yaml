answer:
  says: >-
    On average, our row sums are faster than those of CUB and PyTorch. The figures show how close they
    come to only reading.
  holds: [rows-beat-the-better-peer]

background: >-
  Summing each row of a matrix is a reduction that machine learning needs all the time. In tuned, a
  row's bits depend on its values and its length alone, and not on the rest of the batch.

excerpts: [include/reduction_lab/detail/thread/segment.cuh#reduce_steps]

causes:
  - says: >-
      The number of lanes that share a row follows its length, so loads stay wide for short rows
      and long ones alike. We did not profile the peers.
    explains: {holds: [rows-beat-the-better-peer]}
