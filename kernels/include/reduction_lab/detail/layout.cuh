// A tensor and its axes, simplified to the fewest axes that are kept and that are reduced.
#pragma once

#include <cstdlib>
#include <optional>
#include <reduction_lab/detail/arch/arithmetic.cuh>
#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/tensor_view.hpp>

namespace reduction_lab::detail {

// Of the elements in one result, and of the results.
inline constexpr std::uint64_t kMaxPositions = std::uint64_t{1} << 40;

struct Axis {
  std::uint64_t size;
  std::int64_t stride;
  std::int64_t output_stride;
  std::uint64_t reciprocal = 0;  // 2^64 / size, rounded down

  struct Division {
    std::uint64_t quotient;
    std::uint64_t remainder;
  };
  __device__ __forceinline__ Division divide(std::uint64_t position) const {
    const std::uint64_t quotient = __umul64hi(position, reciprocal);  // or one too few
    const std::uint64_t remainder = position - quotient * size;
    if (remainder >= size) return {quotient + 1, remainder - size};
    return {quotient, remainder};
  }
};

// The least stride comes first. A broadcast axis comes last, since it moves to no new memory.
template <typename AnyAxis>
void sort_by_stride(AnyAxis* begin, AnyAxis* end) {
  const auto is_nearer = [](const AnyAxis& a, const AnyAxis& b) {
    return std::uint64_t(std::abs(a.stride)) - 1 < std::uint64_t(std::abs(b.stride)) - 1;
  };
  for (AnyAxis* axis = begin; axis != end; ++axis) {  // stable_sort would allocate
    std::rotate(std::upper_bound(begin, axis, *axis, is_nearer), axis, axis + 1);
  }
}

struct Offsets {
  std::int64_t input;
  std::int64_t output;
};

// Some axes, with the one that varies fastest first. A position counts through all of them.
struct Walk {
  int rank = 0;
  Axis at[kMaxRank];

  __device__ __forceinline__ Offsets offsets_of(std::uint64_t position) const {
    Offsets offsets{0, 0};
    const auto advance = [&](const Axis& axis, std::uint64_t index) {
      offsets.input += static_cast<std::int64_t>(index) * axis.stride;
      offsets.output += static_cast<std::int64_t>(index) * axis.output_stride;
    };
    if (rank == 1) {
      advance(at[0], position);
      return offsets;
    }
#pragma unroll 1
    for (int axis = 0; axis < rank - 1; ++axis) {
      const Axis::Division parts = at[axis].divide(position);
      advance(at[axis], parts.remainder);
      position = parts.quotient;
    }
    advance(at[rank - 1], position);
    return offsets;
  }

  std::uint64_t positions() const {
    std::uint64_t count = 1;
    for (int axis = 0; axis < rank; ++axis) count *= at[axis].size;
    return count;
  }

  // Whether the strides from the axis `first` on are multiples of `length`.
  bool keeps_alignment(std::int64_t length, int first = 0) const {
    return std::all_of(at + first, at + rank,
                       [&](const Axis& axis) { return axis.stride % length == 0; });
  }

  // Makes one axis of any two that follow each other in memory. At least one axis is left.
  void merge() {
    int merged = 0;
    for (int axis = 1; axis < rank; ++axis) {
      Axis& last = at[merged];
      const auto size = static_cast<std::int64_t>(last.size);
      if (at[axis].stride == size * last.stride &&
          at[axis].output_stride == size * last.output_stride) {
        last.size *= at[axis].size;
      } else {
        at[++merged] = at[axis];
      }
    }
    if (rank == 0) at[0] = {1, 0, 0};
    rank = merged + 1;
    for (int axis = 0; axis < rank; ++axis) set_size(axis, at[axis].size);
  }

  void set_size(int axis, std::uint64_t size) {
    at[axis].size = size;
    at[axis].reciprocal = ~std::uint64_t{0} / std::max<std::uint64_t>(size, 1);
  }
};

template <typename T>
struct Layout {
  const T* input;
  Walk kept;
  Walk reduced;
  Extent memory;  // from the lowest element to the highest

  // Whether each result's elements are contiguous. The bits of such a result are batch-invariant.
  bool is_rows() const { return reduced.rank == 1 && reduced.at[0].stride == 1; }
};

// Empty if the view or the axes are not valid. With `any_order`, the reduced elements are taken in
// the order of memory. Otherwise an element's position is its index in row-major order.
template <typename T>
std::optional<Layout<T>> simplify(const TensorView<T>& view, const Axes& axes, bool any_order) {
  const int mask = axes.mask(view.rank);
  if (mask < 0) return {};
  const bool is_empty = std::count(view.shape, view.shape + view.rank, 0) > 0;
  Layout<T> layout{view.data, {}, {}, {}};
  std::uint64_t positions[2] = {1, 1};
  std::int64_t reach[2] = {0, 0};  // upwards and downwards
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    const bool is_reduced = mask >> axis & 1;
    const auto size = static_cast<std::uint64_t>(view.shape[axis]);
    if (size == 1) continue;
    std::int64_t stride = is_empty ? 0 : view.strides[axis];
    const auto limit = static_cast<std::int64_t>(kMaxBytes / std::max<std::uint64_t>(size - 1, 1));
    if (size > kMaxPositions / std::max<std::uint64_t>(positions[is_reduced], 1) ||
        stride > limit || stride < -limit) {
      return {};
    }
    const std::int64_t span = (view.shape[axis] - 1) * stride;
    reach[span < 0] += span;
    if (is_reduced && any_order && stride < 0) {
      layout.input += span;
      stride = -stride;
    }
    Walk& walk = is_reduced ? layout.reduced : layout.kept;
    walk.at[walk.rank++] = {size, stride, is_reduced ? 0 : std::int64_t(positions[0])};
    positions[is_reduced] *= size;
  }
  layout.memory = detail::extent(view.data, is_empty ? 0 : reach[0] - reach[1] + 1);
  layout.memory.begin += reach[1] * sizeof(T);
  layout.memory.end += reach[1] * sizeof(T);
  sort_by_stride(layout.kept.at, layout.kept.at + layout.kept.rank);
  if (any_order) sort_by_stride(layout.reduced.at, layout.reduced.at + layout.reduced.rank);
  layout.kept.merge();
  layout.reduced.merge();
  return layout;
}

}  // namespace reduction_lab::detail
