// The kernel, and the checks and choices before its launch.
#pragma once

#include <atomic>
#include <reduction_lab/detail/cluster.cuh>
#include <reduction_lab/detail/load.cuh>

namespace reduction_lab::detail {

// With room to align it, so that any address will do.
inline constexpr std::size_t kWorkspaceBytes = sizeof(Workspace) + alignof(Workspace);

template <typename Operation, bool Aligned, Finish How>
__global__ void __launch_bounds__(1024)
    reduce_kernel(Input<typename Operation::Element> input, typename Operation::Result* output,
                  Workspace* workspace) {
  __shared__ Mailbox mailbox;
  if constexpr (How == Finish::cluster) open_mailbox(mailbox);
  if constexpr (How == Finish::ticket) prefetch_workspace(workspace);
  auto total = join_block<Operation>(fold_share<Operation, Aligned>(input));
  if constexpr (How == Finish::cluster) {
    if (!join_cluster<Operation>(total, mailbox)) return;
  } else if constexpr (How == Finish::ticket) {
    if (threadIdx.x >= kWarp || !join_grid<Operation>(total, workspace)) return;
  }
  const bool empty = How == Finish::block && input.edge_elements == 0;
  if (threadIdx.x == 0) {
    *output = empty ? Operation::of_nothing() : static_cast<typename Operation::Result>(total);
  }
}

template <typename Operation, bool Aligned>
auto kernel_for(Finish finish) {
  return finish == Finish::block     ? reduce_kernel<Operation, Aligned, Finish::block>
         : finish == Finish::cluster ? reduce_kernel<Operation, Aligned, Finish::cluster>
                                     : reduce_kernel<Operation, Aligned, Finish::ticket>;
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
  const unsigned attributes = shape.finish == Finish::cluster;
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, 0, stream, &cluster, attributes};
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(workspace) % alignof(Workspace);
  auto* aligned = reinterpret_cast<Workspace*>(static_cast<char*>(workspace) + padding);
  const auto kernel = is_aligned(input, sizeof(Vector))
                          ? kernel_for<Operation, true>(shape.finish)
                          : kernel_for<Operation, false>(shape.finish);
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
  cudaError_t error = cudaFuncGetAttributes(&code, kernel_for<Operation, true>(Finish::block));
  if (!error) error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  if (!error) error = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  if (error) return error;
  architecture = 10 * major + minor;
  if (architecture >= kClusterArchitecture && code.ptxVersion < kClusterArchitecture) {
    architecture = 0;
  }
  if (device < kRemembered) known[device].store(architecture + 1, std::memory_order_relaxed);
  return cudaSuccess;
}

template <typename Operation>
cudaError_t reduce(void* workspace, std::size_t workspace_bytes,
                   const typename Operation::Element* input, typename Operation::Result* output,
                   std::size_t n, cudaStream_t stream) {
  static_assert(kIsSupported<typename Operation::Element>,
                "elements are 8-, 32- or 64-bit integers, __half, __nv_bfloat16, float or double");
  constexpr std::size_t kMostBytes = std::size_t{1} << 48;  // also catches a negative count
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
