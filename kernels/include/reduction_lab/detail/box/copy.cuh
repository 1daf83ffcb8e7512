// Copying a box to shared memory, as aligned vectors, whatever the alignment of its runs.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <reduction_lab/detail/box/walks.cuh>
#include <reduction_lab/detail/thread/load.cuh>

namespace reduction_lab::detail {

template <typename Element>
__device__ __forceinline__ const Element* at_address(std::uintptr_t address) {
  return reinterpret_cast<const Element*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Copies the elements of a vector that lie between `begin` and `end`.
template <typename Element>
inline __device__ __noinline__ void copy_edge(char* to, std::uintptr_t from, std::uintptr_t begin,
                                              std::uintptr_t end) {
  auto elements = detail::bit_cast<Elements<Element>>(with_hidden_zeros({}));
#pragma unroll
  for (Element& element : elements.at) {
    if (from >= begin && from < end) element = PlainLoad{}(at_address<Element>(from));
    from += sizeof(Element);
  }
  *reinterpret_cast<Vector*>(to) = detail::bit_cast<Vector>(elements);
}

// It reads nothing below the tensor's lowest element or above its highest.
template <typename Element>
class BoxCopy {
 public:
  BoxCopy(const Box& box, const Extent& memory, unsigned threads)
      : memory_(memory), first_run_(box.address + box.run_start), run_start_(box.run_start) {
    const auto for_each_side = [&](const auto& visit) {
      visit(box.run_vectors, sizeof(Vector), sizeof(Vector));
      for (const Side& side : box) {
        if (!side.is_in_run) visit(side.extent, side.pitch, side.stride);
      }
    };
    vectors_ = {threads, for_each_side};
    inner_begin_ = static_cast<std::int64_t>(((memory.begin + ~kAligned) & kAligned) - first_run_);
    auto inner_end = static_cast<std::int64_t>((memory.end & kAligned) - first_run_);
    for_each_side([&](unsigned extent, int, std::int64_t stride) {
      (stride < 0 ? inner_begin_ : inner_end) -= (extent - 1) * stride;
    });
    inner_origins_ = std::max<std::int64_t>(inner_end - inner_begin_, 0);
  }

  __device__ __forceinline__ BoxWalk::Place first_place() const { return vectors_.first_place(); }

  // Starts to copy the box that lies `origin` bytes from the first one. Returns how far into
  // `buffer` its first element will be.
  __device__ __forceinline__ int start(const BoxWalk::Place& first, std::int64_t origin,
                                       char* buffer) const {
    const std::uintptr_t run = first_run_ + origin;
    const auto shift = static_cast<int>(run % sizeof(Vector));
    const auto copy_each = [&](const auto& copy) {
      vectors_.for_each(first, shift, run, [&](int to, std::uintptr_t from) {
        copy(buffer + (to & static_cast<int>(kAligned)), from & kAligned);
      });
    };
    const auto copy_whole = [](char* to, std::uintptr_t from) {
      __pipeline_memcpy_async(to, at_address<Vector>(from), sizeof(Vector));
    };
    if (static_cast<std::uint64_t>(origin - inner_begin_) < inner_origins_) {
      copy_each(copy_whole);
    } else {
      copy_each([&](char* to, std::uintptr_t from) {
        if (from >= memory_.begin && from + sizeof(Vector) <= memory_.end)
          return copy_whole(to, from);
        detail::copy_edge<Element>(to, from, memory_.begin, memory_.end);
      });
    }
    return shift - run_start_;
  }

 private:
  static constexpr std::uintptr_t kAligned = ~(sizeof(Vector) - 1);

  Extent memory_;
  std::uintptr_t first_run_;
  std::int64_t inner_begin_;  // of the origins at which all of a box's vectors lie in the tensor
  std::uint64_t inner_origins_;
  int run_start_;
  Sweep vectors_;
};

}  // namespace reduction_lab::detail
