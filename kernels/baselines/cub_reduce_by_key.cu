// Segment sums by cub::DeviceReduce::ReduceByKey, whose time hardly depends on the lengths.
// Only CUB's call is timed. Each element's key is made before it. Afterwards the sums, which leave
// out the empty segments, are moved to their places.
#include <cub/device/device_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

constexpr unsigned kBlock = 256;

// An element's key is the last segment that starts at or before it.
__global__ void make_keys(const int* offsets, int segments, int n, int* keys) {
  const std::size_t element = std::size_t{blockIdx.x} * kBlock + threadIdx.x;
  if (element >= n) return;
  int low = 0;
  for (int high = segments; high - low > 1;) {
    const int middle = low + (high - low) / 2;
    (offsets[middle] <= element ? low : high) = middle;
  }
  keys[element] = low;
}

__global__ void scatter(const int* keys, const float* sums, const int* count, float* output) {
  const std::size_t run = std::size_t{blockIdx.x} * kBlock + threadIdx.x;
  if (run < *count) output[keys[run]] = sums[run];
}

// The workspace holds these arrays, and then CUB's own storage.
struct Arrays {
  int* keys;
  int* unique_keys;
  float* sums;
  int* count;
  void* storage;

  static std::size_t padded(std::size_t words) { return divide_up(words, 64) * 64; }
  static std::size_t bytes(const Problem& problem) {
    return 4 * (padded(problem.n) + 2 * padded(problem.results) + padded(1));
  }

  static Arrays in(void* workspace, const Problem& problem) {
    if (workspace == nullptr) return {};  // CUB is only being asked how much storage it needs
    int* keys = static_cast<int*>(workspace);
    int* unique_keys = keys + padded(problem.n);
    int* sums = unique_keys + padded(problem.results);
    int* count = sums + padded(problem.results);
    return {keys, unique_keys, reinterpret_cast<float*>(sums), count, count + padded(1)};
  }
};

template <typename T>
Plan plan(const Problem& problem) {
  require(problem.op == Op::sum && problem.n > 0, "it only sums, and needs an element");
  const auto n = static_cast<int>(problem.n);
  const auto segments = static_cast<int>(problem.results);
  Plan made = plan_cub<T>(problem, "segments", [=](const Call& call, std::size_t& bytes) {
    const Arrays arrays = Arrays::in(call.workspace, problem);
    return cub::DeviceReduce::ReduceByKey(arrays.storage, bytes, arrays.keys, arrays.unique_keys,
                                          static_cast<const T*>(call.input), arrays.sums,
                                          arrays.count, cuda::std::plus<>{}, n, call.stream);
  });
  made.workspace_bytes += Arrays::bytes(problem);
  made.prepare = [=](const Call& call) {
    make_keys<<<divide_up(n, kBlock), kBlock, 0, call.stream>>>(
        call.offsets, segments, n, Arrays::in(call.workspace, problem).keys);
  };
  made.deliver = [=](const Call& call) {
    const Arrays arrays = Arrays::in(call.workspace, problem);
    check(cudaMemsetAsync(call.output, 0, segments * sizeof(T), call.stream));
    scatter<<<divide_up(segments, kBlock), kBlock, 0, call.stream>>>(
        arrays.unique_keys, arrays.sums, arrays.count, static_cast<T*>(call.output));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
