// CUB's dot product with 16-byte loads: its transform takes a float4 of each array.
// CUB cannot widen the loads of cub_dot.cu itself, since a transform hides the pointers from it.
#include <thrust/iterator/counting_iterator.h>

#include <climits>
#include <cub/device/device_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

struct FourProducts {
  const float4* first;
  const float4* second;

  __device__ float operator()(unsigned index) const {
    const float4 a = first[index];
    const float4 b = second[index];
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
  }
};

template <typename T>
Plan plan(const Problem& problem) {
  require(problem.n <= UINT_MAX, "it is built with a 32-bit count: n is under 2^32");
  require(problem.n % 4 == 0 && problem.offset % 4 == 0, "it reads whole, aligned float4 only");
  return plan_cub<T>(problem, "dot", [=](const Call& call, std::size_t& bytes) {
    const FourProducts products{static_cast<const float4*>(call.input),
                                static_cast<const float4*>(call.second)};
    return cub::DeviceReduce::TransformReduce(
        call.workspace, bytes, thrust::counting_iterator<unsigned>(0),
        static_cast<float*>(call.output), static_cast<unsigned>(problem.n / 4), cuda::std::plus<>{},
        products, 0.0F, call.stream);
  });
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
