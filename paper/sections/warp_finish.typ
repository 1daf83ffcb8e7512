#import "../displays.typ": *

= Finishing a warp

The last 32 values can be joined through shared memory, by shuffles, or by the hardware's integer sum. We
change only that, and vary the grid from a full card down to two elements a thread
(@warp_finish-grids). #holds("warp-finish-irrelevant-when-filled")[With many elements a thread it does not matter: shared memory
  takes #e("warp-finish-irrelevant-when-filled") times as long as the hardware sum.]
#holds("warp-finish-matters-when-short")[With two it takes #e("warp-finish-matters-when-short") times as
  long, and runs #e("warp-finish-matters-when-short", check: 1) times the instructions.] The finish is paid
once a warp, so it shows only when warps are short-lived.

#plot("warp_finish", "grids", holds(("warp-finish-irrelevant-when-filled", "warp-finish-matters-when-short"))[Only
  on the largest grid, where a thread has two elements.])
