// The baseline for dot: cub::DeviceReduce over the products, which are never stored.
#include <thrust/iterator/counting_iterator.h>

#include <climits>
#include <cub/device/device_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

template <typename T>
struct Product {
  const T* first;
  const T* second;

  __device__ WideSum<T> operator()(unsigned index) const {
    return static_cast<WideSum<T>>(first[index]) * static_cast<WideSum<T>>(second[index]);
  }
};

template <typename T>
Plan plan(const Problem& problem) {
  require(problem.n <= UINT_MAX, "it is built with a 32-bit count: n is under 2^32");
  return plan_cub<T>(problem, "dot", [=](const Call& call, std::size_t& bytes) {
    const Product<T> product{static_cast<const T*>(call.input), static_cast<const T*>(call.second)};
    return cub::DeviceReduce::TransformReduce(
        call.workspace, bytes, thrust::counting_iterator<unsigned>(0),
        static_cast<WideSum<T>*>(call.output), static_cast<unsigned>(problem.n),
        cuda::std::plus<>{}, product, WideSum<T>{}, call.stream);
  });
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
