#import "/displays.typ": *

= The values in the input

Benchmarks often sum zeros or constants, which draw less power than real data. We time three kernels on zeros, on constants and on random values.
#below(number("input_values", "large"), 1.03)[From 128 MiB up, no kernel is more than #n("input_values", "large") times as fast on zeros.]
#finding(("holds", "inconclusive"), "values-do-not-matter")[At 1 MiB the times scatter by more than our threshold of 3%, and the claim that values do not matter #tally("values-do-not-matter").]
Our runs are short. A long run at the GPU's power limit may differ.
