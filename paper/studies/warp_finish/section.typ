#import "/displays.typ": *

= The last 32 values

A warp can add its last 32 values through shared memory, with shuffles, or with `redux.sync`, which sums integers in one instruction. We change only that, and vary how many elements each thread loads (@warp_finish-grids).

#holds("warp-finish-irrelevant-when-filled")[With many elements for each thread, the choice does not matter. Shared memory then takes #e("warp-finish-irrelevant-when-filled") times as long as `redux.sync`.]
#holds("warp-finish-matters-when-short")[With two elements for each thread, it takes #e("warp-finish-matters-when-short") times as long, and runs #e("warp-finish-matters-when-short", check: 1) times as many instructions.]
Each warp pays this cost once, so it shows only when a warp has little else to do.

#plot("warp_finish", "grids", holds(("warp-finish-irrelevant-when-filled", "warp-finish-matters-when-short"))[Only with the most blocks, where each thread has two elements.])
