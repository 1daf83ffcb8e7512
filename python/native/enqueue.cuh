// From a call to the library, for any reducer. write_sources.py says which to compile.
#pragma once

#include <reduction_lab/detail/kernels/segments.cuh>
#include <reduction_lab/reduce.cuh>
#include <reduction_lab/tensor_reduce.cuh>

#include "float_reducers.cuh"
#include "integer_reducers.cuh"

namespace ops {

static_assert(kWorkspaceBytes >= reduction_lab::DeviceTensorReduce::workspace_bytes);

template <typename T>
reduction_lab::TensorView<T> view_of(const Call& call) {
  return {static_cast<const T*>(call.input), call.rank, call.shape, call.strides};
}

// The reducers whose whole arrays take the kernel of DeviceReduce.
template <typename Reducer>
inline constexpr bool kIsSum = false;
template <typename T>
inline constexpr bool kIsSum<Sum<T>> = true;
template <typename T>
inline constexpr bool kIsSum<SumOrMean<T>> = true;
template <typename U>
inline constexpr bool kIsSum<IntegerSum<U>> = true;
template <typename T>
inline constexpr bool kIsSum<OfBools<Sum<T>>> = true;

template <typename Reducer>
struct WholeArrayAgent : detail::ReduceAgent<Reducer> {
  Outputs<Reducer> outputs;
  const char* output;  // its first byte, for the check of the arguments

  __device__ void store(detail::AccumulatorOf<Reducer> all, std::size_t count) const {
    outputs.store(0, this->reducer.finalize(all, count));
  }
};

template <typename Reducer>
static cudaError_t enqueue(const Call& call, const Reducer& reducer) {
  const auto input = view_of<detail::InputOf<Reducer>>(call);
  const Outputs<Reducer> outputs{call.results};
  // A kept axis may be a batch, even with a size of 1, so its rows must get the rows' own bits.
  if constexpr (kIsSum<Reducer>) {
    if (call.axes.mask(call.rank) == reduction_lab::Axes::all().mask(call.rank)) {
      const auto layout = detail::simplify(input, call.axes, true);
      if (layout && layout->is_rows()) {
        const WholeArrayAgent<Reducer> agent{
            {nullptr, reducer}, outputs, static_cast<const char*>(outputs.first)};
        return detail::reduce(call.workspace, kWorkspaceBytes, layout->input, agent,
                              layout->reduced.positions(), call.stream);
      }
    }
  }
  return detail::reduce_tensor(call.workspace, kWorkspaceBytes, input, outputs, call.axes, reducer,
                               call.stream);
}

template <typename T>
struct ExactSum {};

template <typename T>
static cudaError_t enqueue(const Call& call, ExactSum<T>) {
  std::size_t n = 1;
  for (int axis = 0; axis < call.rank; ++axis) n *= call.shape[axis];
  return reduction_lab::DeviceReduce::ExactSum(
      call.workspace, kWorkspaceBytes, static_cast<const T*>(call.input),
      static_cast<float*>(call.results.first), n, call.stream);
}

using SegmentTile = detail::TileStateOf<Sum<double>>;

// Bad offsets must not end the user's context. enqueue_offsets_check reports them.
template <typename Reducer>
static cudaError_t enqueue(const SegmentCall& call, const Reducer& reducer) {
  const auto* input = static_cast<const detail::InputOf<Reducer>*>(call.input);
  if (!detail::extent(input, call.n).is_valid) return cudaErrorInvalidValue;
  return call.with_offsets([&](const auto* offsets) {
    return detail::launch_tiles<detail::BadOffsets::skip>(
        static_cast<SegmentTile*>(call.scratch), input, Outputs<Reducer>{call.results}, call.n,
        call.segments, offsets, reducer, call.stream);
  });
}

}  // namespace ops
