// A user's reducers whose identity is a 64-bit zero, in every layout. It is only compiled.
#include <reduction_lab/reduce.cuh>
#include <reduction_lab/segmented_reduce.cuh>
#include <reduction_lab/tensor_reduce.cuh>

using namespace reduction_lab;

template <typename T, typename Wide>
struct WideSum {
  using Input = T;
  using Accumulator = Wide;
  using Output = Wide;

  __device__ Wide identity() const { return 0; }
  __device__ Wide lift(T value, std::size_t) const { return value; }
  __device__ Wide combine(Wide one, Wide other) const { return one + other; }
  __device__ Wide finalize(Wide total, std::size_t) const { return total; }
};

template <typename T, typename Wide>
int every_layout(void* workspace, const T* input, Wide* output, const int* offsets, std::size_t n) {
  const WideSum<T, Wide> sum;
  return DeviceReduce::Reduce(workspace, n, input, output, n, sum) |
         DeviceSegmentedReduce::Reduce(workspace, n, input, output, n, n, sum) |
         DeviceSegmentedReduce::Reduce(workspace, n, input, output, n, n, offsets, sum) |
         DeviceTensorReduce::Reduce(workspace, n, TensorView(input, {n, n}), output, {0}, sum);
}

template int every_layout(void*, const int*, long long*, const int*, std::size_t);
template int every_layout(void*, const float*, double*, const int*, std::size_t);
