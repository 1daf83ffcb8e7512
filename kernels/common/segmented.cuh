// The library's segmented call for a case's operation.
#pragma once

#include <reduction_lab/segmented_reduce.cuh>

#include "common/library.cuh"

namespace lab {

using reduction_lab::DeviceSegmentedReduce;

// `shape` is the arguments that say where the rows or segments lie.
template <typename T, typename... Shape>
cudaError_t reduce_each(Op op, const Call& call, std::size_t bytes, Shape... shape) {
  const auto* input = static_cast<const T*>(call.input);
  auto* extremes = static_cast<T*>(call.output);
  auto* sums = static_cast<WideSum<T>*>(call.output);
  if (op == Op::min)
    return DeviceSegmentedReduce::Min(call.workspace, bytes, input, extremes, shape...,
                                      call.stream);
  if (op == Op::max)
    return DeviceSegmentedReduce::Max(call.workspace, bytes, input, extremes, shape...,
                                      call.stream);
  return DeviceSegmentedReduce::Sum(call.workspace, bytes, input, sums, shape..., call.stream);
}

}  // namespace lab
