#import "/displays.typ": *

= Reduction on a GPU

A _reduction_ combines many values into one, as a sum does. The textbook kernel gives each _block_ of threads a piece of the input.
The block copies its piece to shared memory and adds it up as a tree, so that the number of values halves at each step. A _barrier_ after each step makes
every thread wait for the others. The kernel is then launched again on the blocks' sums, until one value is left.

A GPU runs its blocks on _streaming multiprocessors_ (SMs). An SM runs threads in _warps_ of 32, and issues each instruction once for a whole warp. A thread's place in its
warp is its _lane_. If the lanes of a warp take different sides of a branch, the warp _diverges_ and runs both sides. For a short branch the compiler uses _predication_ instead:
the warp issues the instruction in any case, and it has no effect in the lanes that should skip it. _Occupancy_ is the fraction of an SM's room for warps that is in use.

#if "ladder" in studies [
  @ladder-lanes shows which threads work at each step of the tree, for the first two kernels of Harris's slides. We number his kernels from `reduce0`, as NVIDIA's sample does.

  #lanes("ladder", ((0, 0), (0, 1)))[Which of a block's 128 threads add at each step. In `reduce0` they are scattered over all four warps.
    In `reduce1` they are packed into the lowest warps. The numbers on the right count the passes (wavefronts) that shared memory needs for the step. They are the same in both, because packed threads collide in its banks.]
]
