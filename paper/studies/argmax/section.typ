#import "/displays.typ": *

= Argmax and the dot product

These use the same single launch as the sum. #holds("arg-beats-cub")[From 4 KiB to 256 MiB, `ArgMax` is #e("arg-beats-cub") times as fast as CUB's.] Our target was 1.25.
The dot product is #n("argmax", "dot-over-cub") times as fast as CUB, when CUB gets the faster of scalar and `float4` loads at each size.
