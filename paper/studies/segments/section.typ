#import "/displays.typ": *

= Segments of uneven length

Like earlier work #cite-as("moderngpu") #cite-as("merge-spmv"), we give each block an equal part of the input. We time three mixes of lengths: uniform from 0 to 64, a power law, and one giant segment among small ones.

CUB's fastest call for these is `ReduceByKey`. We make its keys beforehand, outside the time.
#holds("segments-faster-than-cub")[Our library is on average #e("segments-beat-cub") times as fast, and #e("segments-faster-than-cub") times as fast on its worst mix.]
#fails("segments-beat-cub")[That misses our target of 15.] We had set that target against CUB's call that takes offsets, which gives every segment a whole block and is far slower.
When that call is told that no segment is longer than 64, we are #n("segments", "over-bounded") times as fast as it on the uniform mix. Our slowest mix takes #n("segments", "over-floor") times as long as the read floor.
