// A box is the part of a tensor that a block holds in shared memory at one time. It covers some
// consecutive indices of each axis.
//
// All the boxes of a call have the same extents. Where those do not divide an axis, the last box
// is moved back until it fits, so it overlaps the one before it.
#pragma once

#include <reduction_lab/detail/layout.cuh>
#include <reduction_lab/detail/tuning/shape.hpp>

namespace reduction_lab::detail {

inline constexpr int kMaxBoxRank = 8;  // of the axes on which a box has more than one index
inline constexpr unsigned kBoxThreads = 256;
inline constexpr unsigned kMaxSharedBytes = 48 << 10;  // that every card gives a block
inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kLineBytes = 128;  // of the cache, and across the banks of shared memory

// One axis of the tensor, and the box's part of it.
struct Side {
  std::uint64_t size;
  std::int64_t stride;         // in bytes
  std::int64_t output_stride;  // or, if it is reduced, its step in an element's index
  bool is_reduced;
  unsigned extent;
  unsigned threads;         // that take different indices of it
  unsigned threads_inside;  // the distance between those threads
  int pitch;                // its stride in shared memory, in bytes
  bool is_in_run;

  std::uint64_t boxes() const { return extent == 1 ? size : divide_up(size, extent); }
};

// A box is copied as runs. A run is a range of addresses that its innermost sides fill, or nearly
// fill, and it is copied as the aligned vectors that cover it.
struct Box {
  int rank = 0;
  Side sides[kMaxRank];  // in the order of sort_by_stride
  unsigned element_bytes;
  std::uintptr_t address;
  unsigned elements = 1;
  unsigned results = 1;
  int run_start = 0;  // from the first element, which is not the lowest if a stride is negative
  unsigned run_vectors = 0;
  unsigned bytes = 0;  // of shared memory

  template <typename T>
  explicit Box(const Layout<T>& layout)
      : element_bytes(sizeof(T)), address(reinterpret_cast<std::uintptr_t>(layout.input)) {
    for (const Walk* walk : {&layout.reduced, &layout.kept}) {
      const bool is_reduced = walk == &layout.reduced;
      std::int64_t index_step = 1;
      for (int i = 0; i < walk->rank; ++i) {
        const Axis& axis = walk->at[i];
        if (axis.size < 2) continue;
        sides[rank++] = {axis.size,
                         axis.stride * std::int64_t{sizeof(T)},
                         is_reduced ? index_step : axis.output_stride,
                         is_reduced,
                         1,
                         1,
                         1,
                         0,
                         false};
        index_step *= static_cast<std::int64_t>(axis.size);
      }
    }
    sort_by_stride(sides, sides + rank);
  }

  Side* begin() { return sides; }
  Side* end() { return sides + rank; }
  const Side* begin() const { return sides; }
  const Side* end() const { return sides + rank; }

  void set_extent(Side& side, unsigned extent) {
    elements = elements / side.extent * extent;
    if (!side.is_reduced) results = results / side.extent * extent;
    side.extent = extent;
  }

  // Lengthens a side as far as the limits allow. The axis is cut into nearly equal parts, of a
  // round size where that wastes little.
  void lengthen(Side& side, unsigned max_elements, unsigned max_results) {
    unsigned limit = max_elements / (elements / side.extent);
    if (!side.is_reduced) limit = std::min(limit, max_results / (results / side.extent));
    const auto is_long = [](const Side& any) { return any.extent > 1; };
    if (limit <= side.extent || side.extent == side.size) return;
    if (side.extent == 1 && std::count_if(begin(), end(), is_long) == kMaxBoxRank) return;
    if (side.size <= limit) return set_extent(side, static_cast<unsigned>(side.size));
    unsigned round = 1;
    while (round < kWarp && 16 * round <= limit) round *= 2;
    const auto equal = divide_up(side.size, divide_up(side.size, limit & -round));
    set_extent(side, std::max((static_cast<unsigned>(equal) + round - 1) & -round, side.extent));
  }

  // Gives each side its pitch. Every pitch equals the stride modulo 16, so an element has the same
  // alignment in shared memory as in global memory, and whole vectors can be copied.
  void lay_out() {
    unsigned run_bytes = element_bytes;
    std::uint64_t run_addresses = sizeof(Vector);  // the bits that the start of any run can have
    run_start = 0;
    for (Side& side : *this) {
      const std::int64_t distance = std::abs(side.stride);
      side.is_in_run = side.extent > 1 && distance > 0 && distance <= run_bytes + kSectorBytes &&
                       !has_bank_conflicts(side, static_cast<unsigned>(distance));
      if (side.is_in_run) {
        side.pitch = static_cast<int>(side.stride);
        run_bytes += (side.extent - 1) * static_cast<unsigned>(distance);
        run_start += std::min(side.pitch, 0) * static_cast<int>(side.extent - 1);
        if (side.extent < side.size) run_addresses |= (side.extent | side.size) * distance;
      } else {
        run_addresses |= distance;
      }
    }
    // The lowest set bit of run_addresses is an alignment that every run has. So a run starts at
    // most `shift` bytes into its first vector.
    run_addresses |= address + run_start;
    const auto shift = static_cast<unsigned>(sizeof(Vector) - (run_addresses & -run_addresses));
    run_vectors = static_cast<unsigned>(divide_up(run_bytes + shift, sizeof(Vector)));
    bytes = run_vectors * sizeof(Vector);
    for (Side& side : *this) {
      if (side.is_in_run || side.extent == 1) continue;
      unsigned pitch = bytes + static_cast<unsigned>(side.stride) % sizeof(Vector);
      if (has_bank_conflicts(side, pitch)) pitch += sizeof(Vector);
      side.pitch = static_cast<int>(pitch);
      bytes =
          static_cast<unsigned>(divide_up(side.extent * pitch, sizeof(Vector)) * sizeof(Vector));
    }
  }

 private:
  // Whether that pitch leaves a warp's threads less than a quarter of the banks, and padding by a
  // vector would give them more.
  bool has_bank_conflicts(const Side& side, unsigned pitch) const {
    const unsigned period = std::min(pitch & -pitch, kLineBytes);
    return side.threads > 1 && period > sizeof(Vector) &&
           period > 4 * side.threads_inside * element_bytes;
  }
};

// `cut` lengthens the sides of `least` to a number of elements. That number falls until the box
// fits, since gaps and padding take room too.
template <typename Cut>
Box fitting(const Box& least, unsigned elements, unsigned max_bytes, const Cut& cut) {
  for (;;) {
    Box box = least;
    cut(box, elements);
    box.lay_out();
    if (box.bytes <= max_bytes) return box;
    elements = static_cast<unsigned>(std::uint64_t{box.elements} * max_bytes / box.bytes);
  }
}

}  // namespace reduction_lab::detail
