// Choosing the backward kernel for a tensor's layout.
#pragma once

#include <numeric>
#include <reduction_lab/detail/layout.cuh>

#include "gradient_kernels.cuh"

namespace ops {

// The tests lower these, to reach every path with a small tensor.
struct GradientLimits {
  // The kernels count in 32 bits, so a larger tensor takes several launches.
  std::uint64_t elements = std::uint64_t{1} << 30;
  // A thread takes more steps only if this many blocks remain.
  std::uint64_t blocks = 2048;
};

// In these walks, an axis's `output_stride` is that of the results.
inline bool is_reduced(const detail::Axis& axis) { return axis.output_stride == 0; }

// The longest reduced axis, together with every axis that has a smaller stride.
struct Slab {
  std::uint64_t size;
  std::uint64_t inner;  // the elements of the faster axes
  std::int64_t input_stride;

  static Slab of(const detail::Walk& walk) {
    Slab best{walk.positions(), walk.positions(), 0};
    std::uint64_t inner = 1;
    for (int which = 0; which < walk.rank; inner *= walk.at[which++].size) {
      const detail::Axis& axis = walk.at[which];
      if (is_reduced(axis) && axis.size > best.size / best.inner) {
        best = {inner * axis.size, inner, axis.stride};
      }
    }
    return best;
  }

  // It is whole items, and at least a cache line. It grows to a block's width if 8 steps remain.
  template <typename T>
  std::uint64_t period(unsigned width) const {
    const std::uint64_t unit = std::lcm(inner, std::uint64_t{width});
    const std::uint64_t least = detail::divide_up(128 / sizeof(T), unit);
    const std::uint64_t most = detail::divide_up(kGradientThreads * width, unit);
    return unit * std::max(least, std::min(most, size / (8 * unit)));
  }
};

template <typename T, unsigned Width>
static cudaError_t launch_in_steps(const Backward<T>& task, Slab slab, GradientLimits limits,
                                   cudaStream_t stream) {
  std::uint64_t period = slab.period<T>(Width);
  if (slab.size < 2 * period) {  // then the whole tensor is one slab of one step
    slab = {task.size, task.size, 0};
    period = detail::divide_up(task.size, Width) * Width;
  }
  // More steps repay the loading of the terms better, but a small tensor needs its blocks.
  constexpr std::uint64_t kOfABlock = kGradientThreads * kItemsOfAThread<Width> * Width;
  const std::uint64_t batches = task.size / (limits.blocks * kGradientLoads * kOfABlock);
  const std::uint64_t count = detail::divide_up(slab.size, period);
  const std::uint64_t in_a_chunk =
      std::min(count, kGradientLoads * std::clamp<std::uint64_t>(batches, 1, 4));
  const std::uint64_t chunks = detail::divide_up(count, in_a_chunk);
  const std::uint64_t slabs = task.size / slab.size;
  const Steps steps{static_cast<unsigned>(slab.size),
                    static_cast<unsigned>(slabs),
                    Divisor::of(period),
                    Divisor::of(chunks),
                    static_cast<unsigned>(in_a_chunk),
                    static_cast<std::int64_t>(period / slab.inner) * slab.input_stride};
  // A period has at least 8 vectors, so there is a thread for each element of an edge.
  const auto blocks = static_cast<unsigned>(detail::divide_up(slabs * chunks * period, kOfABlock));
  const cudaLaunchConfig_t config{blocks, kGradientThreads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, gradient_in_steps<T, Width>, task, steps);
}

template <typename T>
static cudaError_t launch_gradient(Backward<T> task, const detail::Walk& walk,
                                   GradientLimits limits, cudaStream_t stream) {
  constexpr unsigned kLength = detail::kVectorLength<T>;
  bool has_vectors = detail::is_aligned(task.input, sizeof(detail::Vector)) &&
                     detail::is_aligned(task.output, sizeof(detail::Vector)) &&
                     walk.positions() >= kLength;
  task.size = 1;
  task.rank = walk.rank;
  for (int which = 0; which < walk.rank; ++which) {
    const detail::Axis& axis = walk.at[which];
    task.axes[which] = {Divisor::of(axis.size), static_cast<unsigned>(axis.output_stride),
                        axis.stride};
    has_vectors &= axis.stride == task.size;
    task.size *= axis.size;
  }
  if (has_vectors && is_reduced(walk.at[0]) && walk.at[0].size >= kLength) {
    const auto blocks = static_cast<unsigned>(
        detail::divide_up(task.size / kLength, kGradientThreads * kGradientLoads));
    const cudaLaunchConfig_t config{blocks, kGradientThreads, 0, stream, nullptr, 0};
    return cudaLaunchKernelEx(&config, gradient_of_rows<T>, task);
  }
  // Vectors of unaligned columns have a longer period. If the columns are many and short, a thread
  // would load more terms than elements, and its neighbour's would lie in other cache lines.
  const Slab slab = Slab::of(walk);
  const bool repays_vectors = slab.inner % kLength == 0 || slab.inner <= 8 * kLength ||
                              slab.size >= kGradientLoads * slab.period<T>(kLength);
  return has_vectors && repays_vectors ? launch_in_steps<T, kLength>(task, slab, limits, stream)
                                       : launch_in_steps<T, 1>(task, slab, limits, stream);
}

// Halves the slowest axis until each part is small enough.
template <typename T>
static cudaError_t launch_in_parts(Backward<T> task, detail::Walk walk, GradientLimits limits,
                                   cudaStream_t stream) {
  while (walk.rank > 1 && walk.at[walk.rank - 1].size == 1) --walk.rank;
  if (walk.positions() <= limits.elements) return launch_gradient(task, walk, limits, stream);
  detail::Axis& axis = walk.at[walk.rank - 1];
  const std::uint64_t whole = axis.size;
  axis.size = whole < 16 ? whole / 2 : whole / 16 * 8;  // which keeps the alignment
  if (const cudaError_t error = launch_in_parts(task, walk, limits, stream)) return error;

  const auto done = static_cast<std::int64_t>(axis.size);
  const std::int64_t results = done * axis.output_stride;
  task.input += done * axis.stride;
  task.output += walk.positions();
  task.statistics += results;
  for (Incoming* incoming : {&task.first, &task.second}) {
    if (!incoming->values) continue;
    const std::size_t bytes = task.converted ? sizeof(detail::Real<T>) : sizeof(T);
    incoming->values =
        static_cast<const char*>(incoming->values) + results * incoming->step * bytes;
  }
  axis.size = whole - axis.size;
  return launch_in_parts(task, walk, limits, stream);
}

// There must be an element, and fewer than 2^32 results.
template <typename T>
static cudaError_t enqueue_gradient(const GradientCall& call, Formula formula,
                                    GradientLimits limits = {}) {
  using Real = detail::Real<T>;
  const int mask = call.axes.mask(call.rank);
  if (mask < 0) return cudaErrorInvalidValue;
  detail::Axis axes[reduction_lab::kMaxRank];
  std::uint64_t results = 1;
  std::uint64_t count = 1;
  for (int axis = call.rank - 1; axis >= 0; --axis) {
    const bool is_kept = (mask >> axis & 1) == 0;
    const auto size = static_cast<std::uint64_t>(call.shape[axis]);
    axes[axis] = {size, call.strides[axis], is_kept ? static_cast<std::int64_t>(results) : 0};
    (is_kept ? results : count) *= size;
  }
  if (results * count == 0 || results >> 32 != 0) return cudaErrorInvalidValue;

  detail::Walk walk;  // in the order of the output's memory
  for (std::uint64_t dense = 1; dense < results * count; dense *= walk.at[walk.rank++].size) {
    const detail::Axis* next = std::find_if(axes, axes + call.rank, [&](const detail::Axis& axis) {
      return axis.size > 1 && call.output_strides[&axis - axes] == static_cast<std::int64_t>(dense);
    });
    if (next == axes + call.rank) return cudaErrorInvalidValue;
    walk.at[walk.rank] = *next;
  }
  walk.merge();
  const Backward<T> task{formula,
                         call.converted,
                         static_cast<const T*>(call.input),
                         static_cast<T*>(call.output),
                         static_cast<const Statistics<Real>*>(call.statistics),
                         call.first,
                         call.second,
                         static_cast<Real>(1 / static_cast<double>(count)),
                         0,
                         0,
                         {}};
  return launch_in_parts(task, walk, limits, call.stream);
}

}  // namespace ops
