// Loading one thread's elements of a whole array.
//
// Vector v is always the elements [v * length, (v + 1) * length), wherever the array lies, so
// the order of the operations, and with it the result's bits, follows the index alone.
#pragma once

#include <reduction_lab/detail/arch/cache.cuh>
#include <reduction_lab/detail/tuning/shape.hpp>

namespace reduction_lab::detail {

// Worked out on the host: every instruction before the first load adds to a small call's time.
//
// Aligned loads for the first and the last whole vector could reach outside the array. So the
// head and the tail of the array, at most 47 elements in all, are its edges. The first block reads
// them, one element for each thread.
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
  __device__ std::size_t edge_index() const {
    return (threadIdx.x < kVectorLength<Element> ? 0 : inner_elements) + threadIdx.x;
  }
  __device__ std::size_t size() const { return inner_elements + edge_elements; }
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

__device__ __forceinline__ Vector with_hidden_zeros(Vector vector) {
  const auto zero = static_cast<unsigned>(hidden_zero());
  return {vector.x | zero, vector.y | zero, vector.z | zero, vector.w | zero};
}

// Without a branch, so that all of a thread's loads are issued before any is waited for.
template <typename Unit, typename Load>
__device__ __forceinline__ Vector load_if(bool wanted, const Elements<Unit>* address, Load load,
                                          Vector otherwise = {}) {
  // Smaller units are put together under the predicate.
  if constexpr (sizeof(Unit) < sizeof(Vector)) otherwise = with_hidden_zeros(otherwise);
  auto units = detail::bit_cast<Elements<Unit>>(otherwise);
#pragma unroll
  for (int i = 0; i < kVectorLength<Unit>; ++i) {
    if (wanted) units.at[i] = load(address->at + i);
  }
  return detail::bit_cast<Vector>(units);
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

template <unsigned Loads>
struct Items {
  Vector vectors[Loads];
  bool inside[Loads];
};

// A thread's view of one array: its edge element, if it has one, and its vectors.
template <typename Element, bool Aligned, typename Load = PlainLoad>
class Reader {
  static constexpr bool kRealign = kRealigns<Element, Aligned>;
  using Unit = std::conditional_t<Aligned || kRealign, Vector, Element>;

 public:
  __device__ __forceinline__ Reader(const Input<Element>& input, Load load, bool has_edge)
      : begin_(input.begin()), end_(input.end()), has_edge_(has_edge), load_(load) {
    const auto address = reinterpret_cast<std::uintptr_t>(input.elements);
    shift_ = kRealign ? address % sizeof(Vector) : 0;
    vectors_ = reinterpret_cast<const Elements<Unit>*>(address - shift_) + input.block_start();
    asm("" : "+l"(vectors_));  // or the compiler works the address out again for every load
    if (has_edge) edge_ = PlainLoad{}(input.elements + input.edge_index());
  }
  __device__ __forceinline__ Reader(const Input<Element>& input, Load load)
      : Reader(input, load, input.has_edge()) {}

  __device__ unsigned end() const { return end_; }
  __device__ bool has_edge() const { return has_edge_; }
  __device__ __forceinline__ Element edge() const { return detail::not_before_here(edge_); }

  // The loads are a block's width apart. A vector that is not inside is `padding`.
  template <unsigned Loads>
  __device__ __forceinline__ Items<Loads> load_items(unsigned index, Vector padding = {}) const {
    Items<Loads> got;
    [[maybe_unused]] Vector high[Loads];
#pragma unroll
    for (unsigned k = 0; k < Loads; ++k, index += blockDim.x) {
      got.inside[k] = index < end_ && (k > 0 || index >= begin_);
      got.vectors[k] = detail::load_if(got.inside[k], vectors_ + index, load_, padding);
      if constexpr (kRealign) high[k] = detail::load_if(got.inside[k], vectors_ + index + 1, load_);
    }
    if constexpr (kRealign) {
#pragma unroll
      for (unsigned k = 0; k < Loads; ++k)
        got.vectors[k] = detail::realign(got.vectors[k], high[k], shift_);
    }
    return got;
  }

 private:
  const Elements<Unit>* vectors_;
  unsigned shift_;
  unsigned begin_;
  unsigned end_;
  bool has_edge_;
  Element edge_{};
  Load load_;
};

}  // namespace reduction_lab::detail
