// The kernel, and the checks and choices before its launch.
#pragma once

#include <atomic>
#include <reduction_lab/detail/cluster.cuh>

namespace reduction_lab::detail {

// With room to align it, so that any address will do.
inline constexpr std::size_t kWorkspaceBytes = sizeof(Workspace) + alignof(Workspace);

// Asking for one block an SM frees the registers to keep all of a round's loads in flight.
template <typename Operation, bool Aligned, unsigned Loads, int Levels>
__global__ void __launch_bounds__(kMostThreads, 1)
    reduce_kernel(Input<typename Operation::Element> input, typename Operation::Result* output,
                  Workspace* workspace) {
  const Word ticket = take_first_ticket<Levels>(workspace);
  const auto load = load_from<(Aligned && Levels == 2)>(input.block_start());
  auto partial = fold_share<Operation, Aligned, Loads>(input, load);
  if (!join_grid<Operation, Levels>(partial, workspace, ticket) || threadIdx.x > 0) return;
  const bool empty = Levels == 0 && input.edge_elements == 0;
  *output = empty ? Operation::of_nothing() : static_cast<typename Operation::Result>(partial);
}

// A small call's time is mostly the fetching and running of its code, so it gets the least.
template <typename Operation, bool Aligned>
auto kernel_for(const Shape& shape) {
  constexpr unsigned kMostLoads = kRealigns<typename Operation::Element, Aligned> ? kBatch : kRound;
  if (shape.cluster) return reduce_in_cluster<Operation, Aligned>;
  if (shape.blocks == 1) return reduce_kernel<Operation, Aligned, kBatch, 0>;
  if (shape.blocks > shape.threads) return reduce_kernel<Operation, Aligned, kMostLoads, 2>;
  return reduce_kernel<Operation, Aligned, kMostLoads, 1>;
}

inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

template <typename Operation>
cudaError_t launch(Tuning tuning, void* workspace, const typename Operation::Element* input,
                   typename Operation::Result* output, std::size_t n, cudaStream_t stream) {
  const Shape shape = shape_for(tuning, n * sizeof(*input));
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {shape.blocks, 1, 1};
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, 0, stream, &cluster, shape.cluster};
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(workspace) % alignof(Workspace);
  auto* aligned = reinterpret_cast<Workspace*>(static_cast<char*>(workspace) + padding);
  const auto kernel = is_aligned(input, sizeof(Vector)) ? kernel_for<Operation, true>(shape)
                                                        : kernel_for<Operation, false>(shape);
  return cudaLaunchKernelEx(&config, kernel, divide_input(input, n, shape), output, aligned);
}

// The architecture whose tuning applies on the current device. Code compiled for a card without
// clusters has none even on a card that does, and takes the default.
template <typename Operation>
cudaError_t tuned_architecture(int& architecture) {
  constexpr int kRemembered = 64;
  static std::atomic<int> known[kRemembered];  // the architecture plus one
  int device = 0;
  if (const cudaError_t error = cudaGetDevice(&device)) return error;
  architecture = device < kRemembered ? known[device].load(std::memory_order_relaxed) - 1 : -1;
  if (architecture >= 0) return cudaSuccess;

  int major = 0;
  int minor = 0;
  cudaFuncAttributes code{};
  cudaError_t error = cudaFuncGetAttributes(&code, reduce_in_cluster<Operation, true>);
  if (!error) error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  if (!error) error = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  if (error) return error;
  architecture = 10 * major + minor;
  if (architecture >= kClusterArchitecture && code.ptxVersion < kClusterArchitecture)
    architecture = 0;
  if (device < kRemembered) known[device].store(architecture + 1, std::memory_order_relaxed);
  return cudaSuccess;
}

template <typename Operation>
cudaError_t reduce(void* workspace, std::size_t workspace_bytes,
                   const typename Operation::Element* input, typename Operation::Result* output,
                   std::size_t n, cudaStream_t stream) {
  static_assert(kIsSupported<typename Operation::Element>,
                "elements are 8-, 32- or 64-bit integers, __half, __nv_bfloat16, float or double");
  constexpr std::size_t kMostBytes = std::size_t{1} << 47;  // also catches a negative count
  if (!workspace || workspace_bytes < kWorkspaceBytes || !output || (!input && n > 0) ||
      !is_aligned(input, sizeof(*input)) || !is_aligned(output, sizeof(*output)) ||
      n > kMostBytes / sizeof(*input)) {
    return cudaErrorInvalidValue;
  }
  int architecture = 0;
  if (const cudaError_t error = tuned_architecture<Operation>(architecture)) return error;
  const Tuning tuning = tuning_for(architecture, n * sizeof(*input));
  return launch<Operation>(tuning, workspace, input, output, n, stream);
}

}  // namespace reduction_lab::detail
