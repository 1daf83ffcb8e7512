// A float sum in two launches, carried in a richer type from the first addition to the last.
#pragma once

#include "common/loads.cuh"

namespace lab {

template <typename Sum, typename Input, typename Output>
__global__ void accumulate(const Input* input, Output* output, unsigned n) {
  __shared__ Sum sums[1024];
  sums[threadIdx.x] = load_many<Input, Sum>(input, n);
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) output[blockIdx.x] = static_cast<Output>(sums[0]);
}

template <typename Sum>
Plan plan_accumulating(const Problem& problem) {
  const auto first = accumulate<Sum, float, Sum>;
  const Geometry geometry = geometry_of<float>(problem, first, Load::many);
  const unsigned grid = geometry.grid(problem.n);
  return plan_sum<float>(problem, grid * sizeof(Sum), [=](const Call& call) {
    Sum* partial_sums = static_cast<Sum*>(call.workspace);
    first<<<grid, geometry.block, 0, call.stream>>>(static_cast<const float*>(call.input),
                                                    partial_sums, problem.n);
    accumulate<Sum><<<1, geometry.block, 0, call.stream>>>(partial_sums,
                                                           static_cast<float*>(call.output), grid);
  });
}

}  // namespace lab
