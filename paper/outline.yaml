# The published runs that the text quotes. Where it gives one figure, that is from the first.
runs:
  - h100-80gb-hbm3/20270104-162605-d120
  - h200/20270104-164248-9019

# The README opens with these studies, and `measure` takes them first.
first: [reduce0_vs_reduce1, early_return, work_equivalence, threadfence]

# The report tells the story of those, between these two.
opening: ladder
closing: frontier

# The order of the studies, by their part of the paper. A study need not be listed.
parts:
  main:
    - ladder
    - reduce0_vs_reduce1
    - early_return
    - work_equivalence
    - threadfence
    - block_size
    - textbook
    - repeatable_sum
    - tensor_cores
    - frontier
  beyond: [exact_sum, rows, segments, axes, argmax]
  smaller: [accuracy, warp_finish, load_width, input_values, timing_method]
  supporting: [outside_checks, card_limits]
