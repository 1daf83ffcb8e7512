#import "../displays.typ": *

= Input values

Benchmarks often sum zeros or constants, which toggle fewer wires than real data. We time three kernels on
zeros, constants and random values. #below(number("input_values", "large"), 1.03)[From 128 MiB up, the most
  that any gains from zeros is #n("input_values", "large") times.]
#finding(("holds", "inconclusive"), "values-do-not-matter")[With 1 MiB included it is
  #e("values-do-not-matter").] Times there scatter by about our threshold of 3%, and the claim that values do not
matter #tally("values-do-not-matter"). Our runs are
short; a sustained load at the power limit may differ.
