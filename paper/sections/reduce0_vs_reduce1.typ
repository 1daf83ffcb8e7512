#import "../displays.typ": *

#let own = n.with("reduce0_vs_reduce1")
#let counted = c.with("reduce0_vs_reduce1", "counters")

= Modulo or divergence

#part[Claim] `reduce1` makes two changes at once. It drops a modulo, and it packs the working threads
into the lowest warps. A reader asked which one pays #cite-as("qa-modulo"). One explanation credits the
packing, which lets whole warps skip the addition.

#part[Experiment] We run the full two-by-two. `reduce0_mask` keeps the scattered threads and tests a bit
mask. `reduce1_modulo` packs them and still executes a modulo. We add `reduce1_padded`, which has no bank
conflicts, and `reduce2`.

#part[Result] #holds("modulo-costs")[The modulo is the cost. The mask alone gains #e("modulo-costs")
  times,] where both changes together gain #own("both-changes"). #fails("packing-helps")[Packing is no
  help: with no modulo in either, the packed tree has #e("packing-helps") of the scattered one's speed]
(@reduce0_vs_reduce1-blocks).

#plot("reduce0_vs_reduce1", "blocks", holds("modulo-costs")[Dropping the modulo. The two slow lines are
  the two that execute one. The dashed line is an empty kernel on the same grid.])

#part[Cause] #fails("compiler-removes-modulo")[The compiler does not see that the stride is a power of
  two, and leaves a division in the loop,] #holds("modulo-costs")[which multiplies the instructions by
  #e("modulo-costs", check: 1).] Packing does what it promises. A warp is productive in a step if any of
its lanes adds, so a block of 256 has #counted("reduce0_mask", "warp steps, model") productive steps when
scattered and #counted("reduce1", "warp steps, model") when packed;
#above(effect("fewer-productive-warps", check: 1), 3)[the count of shared stores falls
  #e("fewer-productive-warps", check: 1) times] (@reduce0_vs_reduce1-counters-table).
#fails("fewer-productive-warps")[But no instructions are saved.] The addition is predicated, so an idle
warp issues it anyway, and the packed index takes more arithmetic.
#holds("packed-bank-conflicts")[Packing also brings bank conflicts, #e("packed-bank-conflicts") excess
  wavefronts a block, where `reduce2` has none.] The raw conflict counter is not zero for any kernel, and
is the wrong one to read. #holds("sequential-no-divergence")[As its comment says, `reduce2` has no
  divergent branch,] though the asker had reason to doubt: only #own("working-lanes") of a warp's 32 lanes
do work in the average instruction.

#counters("reduce0_vs_reduce1", "counters")
