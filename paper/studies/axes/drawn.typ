// The library on shapes that were drawn at random, from what `benchmarks/ops_shapes.py` saved.
#import "/data.typ": derived, span

#let drawn = json("drawn_shapes.json")
#let drawn-gpu = drawn.gpu.replace("NVIDIA ", "")
#let OVER-BETTER = "speed over the better PyTorch, mean"
#let WORST = "the same, on the worst shape"
#let LOST = "shapes on which PyTorch is faster"
#let OVER-FLOOR = "time over the floor, mean"

#let on-drawn(measure, group: "dense") = {
  let value = drawn.at(group).at(measure)
  span(derived(value, digits: if type(value) == int { 0 } else { 2 }))
}

#let drawn-headline = [
  We timed #on-drawn("shapes") random shapes that we had not tuned for, on an #drawn-gpu. For each, we took the faster of eager and compiled PyTorch.
  The library is on average #on-drawn(OVER-BETTER) times as fast as that, and is slower on #on-drawn(LOST) of the shapes.
]
