// The exact sum's kernel. Blocks are combined as in ticket.cuh, as one group with a slot a limb.
#pragma once

#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/detail/grid/ticket.cuh>
#include <reduction_lab/detail/thread/load.cuh>
#include <reduction_lab/detail/warp/limbs.cuh>

namespace reduction_lab::detail {

// Each limb is held by four lanes of the warp. Returns their sum in all four.
__device__ __forceinline__ Limb add_across_warp(Limb limb) {
  limb += __shfl_xor_sync(kAllLanes, limb, kLimbLanes);
  return limb + __shfl_xor_sync(kAllLanes, limb, 2 * kLimbLanes);
}

// The first warp gets the result.
__device__ __forceinline__ Limb add_across_block(Limb limb) {
  __shared__ Limb of_warps[kMaxThreads / kWarp * kLimbLanes];
  if (threadIdx.x % kWarp < kLimbLanes)
    of_warps[threadIdx.x / kWarp * kLimbLanes + own_limb()] = limb;
  __syncthreads();
  if (threadIdx.x >= kWarp) return 0;
  limb = 0;
#pragma unroll
  for (unsigned k = 0; k < kLimbLanes; ++k) {
    if (k * kWarp < blockDim.x / kWarp * kLimbLanes) limb += of_warps[k * kWarp + threadIdx.x];
  }
  return add_across_warp(limb);
}

__device__ __forceinline__ Limb collect_limbs(Slot* slots) {
  const unsigned count = gridDim.x * kLimbLanes;
  Limb limb = 0;
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < count; first += kBatch * blockDim.x) {
    Seen<Limb> seen[kBatch] = {};
#pragma unroll
    for (unsigned k = 0, slot = first; k < kBatch; ++k, slot += blockDim.x) {
      if (slot < count) seen[k] = look<Limb>(slots, slot);
    }
#pragma unroll
    for (unsigned k = 0, slot = first; k < kBatch; ++k, slot += blockDim.x) {
      if (slot < count) limb += detail::receive(slots, slot, seen[k]);
    }
  }
  return add_across_block(add_across_warp(limb));
}

// The order is free, so the input starts at the aligned address `skipped` elements before the
// array.
template <typename T, unsigned Loads>
static __global__ void __launch_bounds__(kMaxThreads, 1)
    exact_kernel(Input<T> input, unsigned skipped, float* output, Workspace* workspace) {
  constexpr int kLength = kVectorLength<T>;
  const bool alone = gridDim.x == 1;
  const std::uint64_t ticket = take_ticket(workspace->tickets, !alone);
  auto load = load_from<true>(input.block_start());
  const Reader<T, true, decltype(load)> reader(input, load,
                                               input.has_edge() && threadIdx.x >= skipped);
  constexpr unsigned kMinusZeros = kIsHalf<T> ? 0x80008000 : 0x80000000;
  const Vector padding{kMinusZeros, kMinusZeros, kMinusZeros, kMinusZeros};
  WarpSum sum;
  unsigned first = 0;
#pragma unroll 1
  do {
    const Items<Loads> items = reader.template load_items<Loads>(first + threadIdx.x, padding);
    float values[Loads * kLength + 1];
#pragma unroll
    for (unsigned k = 0; k < Loads; ++k) {
      const auto elements = detail::bit_cast<Elements<T>>(items.vectors[k]);
#pragma unroll
      for (int i = 0; i < kLength; ++i) {
        values[k * kLength + i] = detail::convert<float>(elements.at[i]);
      }
    }
    const bool edge = first == 0 && reader.has_edge();
    values[Loads * kLength] =
        detail::convert<float>(edge ? reader.edge() : detail::bit_cast<Elements<T>>(padding).at[0]);
    sum.add_all(values);
    first += Loads * blockDim.x;
  } while (first < reader.end());

  Limb limb = add_across_block(sum.finish());
  if (!alone) {
    if (threadIdx.x < kLimbLanes)
      detail::send(workspace->of_blocks, blockIdx.x * kLimbLanes + threadIdx.x, limb);
    if (!is_last(workspace->tickets, ticket, gridDim.x)) return;
    limb = collect_limbs(workspace->of_blocks);
  }
  if (threadIdx.x >= kWarp) return;
  const float rounded = round_limbs(limb);
  if (threadIdx.x == 0) *output = input.edge_elements == skipped ? 0 : rounded;
}

constexpr Tuning exact_tuning(std::size_t bytes) {
  if (bytes <= 4 << 10) return {128, 1, false};
  if (bytes <= 32 << 10) return {256, 1, false};
  if (bytes <= 128 << 10) return {128, 32, false};
  if (bytes <= 1 << 20) return {256, 64, false};
  if (bytes <= 4 << 20) return {512, 132, false};
  if (bytes <= 64 << 20) return {512, 264, false};
  return {1024, bytes <= 256 << 20 ? 132U : 396U, false};
}

template <typename T>
static cudaError_t launch_exact(Tuning tuning, void* workspace, const T* input, float* output,
                                std::size_t n, cudaStream_t stream) {
  constexpr unsigned kMaxLoads = 32 / kVectorLength<T>;
  const unsigned skipped = reinterpret_cast<std::uintptr_t>(input) % sizeof(Vector) / sizeof(T);
  const Shape shape = shape_for(tuning, (n + skipped) * sizeof(T));
  if (shape.blocks > kMaxMembers) return cudaErrorInvalidValue;
  const unsigned loads = shape.block_vectors / shape.threads;
  const auto kernel = loads <= kMaxLoads / 4   ? exact_kernel<T, kMaxLoads / 4>
                      : loads <= kMaxLoads / 2 ? exact_kernel<T, kMaxLoads / 2>
                                               : exact_kernel<T, kMaxLoads>;
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, kernel,
                            detail::divide_input(input - skipped, n + skipped, shape), skipped,
                            output, workspace_at(workspace));
}

}  // namespace reduction_lab::detail
