// One thread's share of the input.
//
// Vector v is always the elements [v * length, (v + 1) * length), wherever the array lies, so
// the order of the operations, and with it the result's bits, follows the index alone.
#pragma once

#include <reduction_lab/detail/cache.cuh>
#include <reduction_lab/detail/shape.hpp>

namespace reduction_lab::detail {

// Worked out on the host: every instruction before the first load adds to a small call's time.
//
// Aligned loads for the first and the last whole vector could reach outside the array. Those two
// and the tail are the edges, at most 47 elements, which the first block reads one a thread.
template <typename Element>
struct Input {
  const Element* elements;
  std::size_t inner_elements;  // between the edges
  unsigned edge_elements;
  unsigned block_vectors;
  unsigned last_block;  // the last with inner vectors, and how far they go in it
  unsigned last_block_vectors;

  // This block's inner vectors are [begin(), end()), counted from block_start().
  __device__ std::size_t block_start() const { return std::size_t{blockIdx.x} * block_vectors; }
  __device__ unsigned begin() const { return blockIdx.x == 0; }
  __device__ unsigned end() const {
    const unsigned vectors = blockIdx.x == last_block ? last_block_vectors : block_vectors;
    return blockIdx.x > last_block ? 0 : vectors;
  }

  __device__ bool has_edge() const { return blockIdx.x == 0 && threadIdx.x < edge_elements; }
  __device__ const Element* edge() const {
    return elements + (threadIdx.x < kVectorLength<Element> ? 0 : inner_elements) + threadIdx.x;
  }
};

template <typename Element>
Input<Element> divide_input(const Element* elements, std::size_t n, const Shape& shape) {
  constexpr std::size_t length = kVectorLength<Element>;
  const std::size_t end = std::max<std::size_t>(n / length, 2) - 1;
  const std::size_t inner = (end - 1) * length;
  return {elements,
          inner,
          static_cast<unsigned>(n - inner),
          shape.block_vectors,
          static_cast<unsigned>(end / shape.block_vectors),
          static_cast<unsigned>(end % shape.block_vectors)};
}

// At an unaligned address, wide elements are loaded one by one. Narrow ones are cut from the two
// aligned vectors around them, which takes twice the registers.
template <typename Element, bool Aligned>
inline constexpr bool kRealigns = !Aligned && sizeof(Element) < 4;

// The 16 bytes that start `shift` bytes into `low`.
__device__ __forceinline__ Vector realign(Vector low, Vector high, unsigned shift) {
  unsigned words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  for (int i = 0; i < 6; ++i) words[i] = shift & 8 ? words[i + 2] : words[i];
  for (int i = 0; i < 5; ++i) words[i] = shift & 4 ? words[i + 1] : words[i];
  for (int i = 0; i < 4; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
  return {words[0], words[1], words[2], words[3]};
}

// Without a branch, so that all of a round's loads are issued before any is waited for.
template <typename Unit, typename Load>
__device__ __forceinline__ Vector load_if(bool wanted, const Elements<Unit>* address, Load load) {
  Elements<Unit> units{};
#pragma unroll
  for (int i = 0; i < kVectorLength<Unit>; ++i) {
    if (wanted) units.at[i] = load(address->at + i);
  }
  return bit_cast<Vector>(units);
}

// Or the compiler widens an integer as soon as it is loaded, and waits for it before other loads.
template <typename Element>
__device__ __forceinline__ Element not_before_here(Element element) {
  if constexpr (std::is_integral_v<Element> && sizeof(Element) <= sizeof(unsigned)) {
    auto bits = static_cast<unsigned>(element);
    asm volatile("" : "+r"(bits));
    return static_cast<Element>(bits);
  }
  return element;
}

// In each round a thread makes `Loads` loads, a block's width apart. They are joined four at a
// time, so the order of the operations is the same for any number of loads.
template <typename Operation, bool Aligned, unsigned Loads, typename Load = PlainLoad>
__device__ __forceinline__ typename Operation::Partial fold_share(
    const Input<typename Operation::Element>& input, Load load = {}) {
  using Element = typename Operation::Element;
  using Partial = typename Operation::Partial;
  constexpr bool kRealign = kRealigns<Element, Aligned>;
  using Unit = std::conditional_t<Aligned || kRealign, Vector, Element>;
  static_assert(Loads % kBatch == 0);

  const auto address = reinterpret_cast<std::uintptr_t>(input.elements);
  const unsigned shift = kRealign ? address % sizeof(Vector) : 0;
  const auto* vectors =
      reinterpret_cast<const Elements<Unit>*>(address - shift) + input.block_start();
  asm("" : "+l"(vectors));  // or the compiler works the address out again for every load
  const unsigned begin = input.begin();
  const unsigned end = input.end();
  const bool has_edge = input.has_edge();
  Element edge{};
  if (has_edge) edge = __ldg(input.edge());

  Partial sum = Operation::identity();
  unsigned index = threadIdx.x;
#pragma unroll 1
  do {
    Vector low[Loads];
    Vector high[Loads];
    bool inside[Loads];
#pragma unroll
    for (unsigned k = 0; k < Loads; ++k, index += blockDim.x) {
      inside[k] = index < end && (k > 0 || index >= begin);
      low[k] = load_if(inside[k], vectors + index, load);
      if constexpr (kRealign) high[k] = load_if(inside[k], vectors + index + 1, load);
    }
    Partial partials[Loads];
#pragma unroll
    for (unsigned k = 0; k < Loads; ++k) {
      if constexpr (kRealign) low[k] = realign(low[k], high[k], shift);
      const Partial partial = Operation::of_vector(low[k]);
      partials[k] = inside[k] ? partial : Operation::identity();
    }
#pragma unroll
    for (unsigned k = 0; k < Loads; k += kBatch) {
      sum = Operation::join(sum, fold<kBatch, Operation>(partials + k));
    }
  } while (index < end);
  edge = not_before_here(edge);
  return Operation::join(sum, has_edge ? static_cast<Partial>(edge) : Operation::identity());
}

}  // namespace reduction_lab::detail
