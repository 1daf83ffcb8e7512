// The fastest kernel found that only reads the input: a floor under any reduction.
// It covers the whole aligned 16-byte vectors. To prove that it reads them, the same code is run
// again with its checksum switched on. `threads` and `loads` override its shape.
// For every task it reads the elements alone: no offsets, and it writes no results.
#include <algorithm>
#include <numeric>

#include "common/library.cuh"

namespace lab {

constexpr unsigned kChecksums = 1024;

template <int Loads>
__global__ void read(const uint4* vectors, std::size_t count, unsigned mask, unsigned* checksums) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * Loads + threadIdx.x;
  uint4 loaded[Loads] = {};
#pragma unroll
  for (int k = 0; k < Loads; ++k) {
    if (first + k * blockDim.x < count) loaded[k] = __ldg(vectors + first + k * blockDim.x);
  }
  unsigned sum = 0;
  for (const uint4& vector : loaded) sum += vector.x + vector.y + vector.z + vector.w;
  // The test needs the sum, so the loads cannot be skipped when the mask is zero.
  if ((sum & mask) != 0) atomicAdd(checksums + blockIdx.x % kChecksums, sum);
}

__global__ void subtract_words(const unsigned* words, std::size_t count, unsigned* checksums) {
  unsigned sum = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += gridDim.x * blockDim.x)
    sum += words[i];
  atomicSub(checksums + blockIdx.x, sum);
}

template <typename T>
Plan plan(const Problem& problem) {
  const std::size_t bytes = problem.input_elements() * sizeof(T);
  const long long threads = problem.parameter("threads", bytes <= (256U << 20) ? 256 : 512);
  const long long loads = problem.parameter("loads", bytes <= (4U << 20)     ? 1
                                                     : bytes <= (256U << 20) ? 2
                                                                             : 8);
  require(threads >= 32 && threads <= 1024, "it takes 32 to 1024 threads");
  require(loads == 1 || loads == 2 || loads == 4 || loads == 8, "it takes 1, 2, 4 or 8 loads");
  const auto kernel = loads == 1 ? read<1> : loads == 2 ? read<2> : loads == 4 ? read<4> : read<8>;
  const auto launch = [=](const Call& call, bool prove) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(call.input) % sizeof(uint4);
    const void* start = static_cast<const char*>(call.input) + skipped;
    const std::size_t count = (bytes - std::min(bytes, skipped)) / sizeof(uint4);
    auto* checksums = static_cast<unsigned*>(call.workspace);
    const std::size_t grid = std::max<std::size_t>(1, divide_up(count, threads * loads));
    kernel<<<grid, threads, 0, call.stream>>>(static_cast<const uint4*>(start), count,
                                              prove ? ~0U : 0, checksums);
    if (prove)
      subtract_words<<<kChecksums, 256, 0, call.stream>>>(static_cast<const unsigned*>(start),
                                                          4 * count, checksums);
  };
  Plan made = library_plan<T>(problem);
  made.task = problem.task;
  made.workspace_bytes = kChecksums * sizeof(unsigned);
  made.run = [=](const Call& call) { launch(call, false); };
  made.verify = [=](const Call& call) {
    launch(call, true);
    const auto sums = read_back<std::array<unsigned, kChecksums>>(call.workspace);
    if (std::accumulate(sums.begin(), sums.end(), 0U) == 0) return Finding{};
    return Finding{"wrong", "its checksum differs from the input's"};
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, AllTypes)

}  // namespace lab
