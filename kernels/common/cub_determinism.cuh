// CUB's sum when told how far its bits must repeat. That call (CUB 3.2 on) asks a memory resource
// for its storage, and gets the workspace.
#pragma once

#include <climits>
#include <cub/device/device_reduce.cuh>

#include "common/library.cuh"

namespace lab {

enum class Repeats { never, on_any_card };

#if CUB_VERSION >= 300200
constexpr std::size_t kStorageBytes = 1 << 20;

struct Preallocated {
  void* storage;

  void* allocate_sync(std::size_t bytes, std::size_t) const {
    if (bytes > kStorageBytes) throw std::bad_alloc();
    return storage;
  }
  void* allocate(cuda::stream_ref, std::size_t bytes, std::size_t alignment) const {
    return allocate_sync(bytes, alignment);
  }
  void deallocate_sync(void*, std::size_t, std::size_t) const noexcept {}
  void deallocate(cuda::stream_ref, void*, std::size_t, std::size_t) const noexcept {}
  bool operator==(Preallocated other) const { return storage == other.storage; }
  bool operator!=(Preallocated other) const { return storage != other.storage; }
  friend constexpr void get_property(Preallocated, cuda::mr::device_accessible) noexcept {}
};
#endif

template <typename T, Repeats Bits>
Plan plan_cub_repeating(const Problem& problem) {
  require(problem.op == Op::sum && problem.n <= INT_MAX, "it only sums, and n is under 2^31");
  Plan made = library_plan<T>(problem);
#if CUB_VERSION >= 300200
  made.workspace_bytes = kStorageBytes;
  made.run = [n = static_cast<int>(problem.n)](const Call& call) {
    namespace execution = cuda::execution;
    using Determinism =
        std::conditional_t<Bits == Repeats::never, execution::determinism::not_guaranteed_t,
                           execution::determinism::gpu_to_gpu_t>;
    const auto environment = cuda::std::execution::env{
        cuda::stream_ref{call.stream},
        cuda::std::execution::prop{cuda::mr::get_memory_resource_t{}, Preallocated{call.workspace}},
        execution::require(Determinism{})};
    check(cub::DeviceReduce::Sum(static_cast<const T*>(call.input), static_cast<T*>(call.output), n,
                                 environment));
  };
  made.serial_additions = 64 * device_attribute(cudaDevAttrMultiProcessorCount);
#endif
  require(CUB_VERSION >= 300200, "needs CUB 3.2 or later");
  return made;
}

}  // namespace lab
