// Joining the blocks of one thread-block cluster through distributed shared memory (sm_90 on).
//
// CUDA runs a cluster's blocks together, so they may wait for each other. Each sends its partial
// to the first with an asynchronous store that a barrier counts, which needs no fence.
#pragma once

#include <reduction_lab/detail/load.cuh>
#include <reduction_lab/detail/ticket.cuh>

namespace reduction_lab::detail {

#if __CUDA_ARCH__ >= 900

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// A barrier for one arrival, which also counts the bytes that this arrival announces.
__device__ __forceinline__ void initialise_barrier(Word& barrier) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(&barrier)) : "memory");
}

__device__ __forceinline__ void wait_for_phase(Word& barrier, unsigned parity) {
  unsigned complete = 0;
#pragma unroll 1
  for (unsigned polls = 0; !complete; ++polls) {
    if (polls == kMostPolls) __trap();
    asm volatile(
        "{ .reg .pred done;"
        "mbarrier.test_wait.parity.acquire.cluster.shared::cta.b64 done, [%1], %2;"
        "selp.u32 %0, 1, 0, done; }"
        : "=r"(complete)
        : "r"(shared_address(&barrier)), "r"(parity)
        : "memory");
  }
}

__device__ __forceinline__ unsigned in_first_block(const void* pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, 0;" : "=r"(address) : "r"(shared_address(pointer)));
  return address;
}

#endif

// The host launches this only where it was compiled for sm_90 or later.
template <typename Operation, bool Aligned>
__global__ void __launch_bounds__(kMostThreads, 1)
    reduce_in_cluster(Input<typename Operation::Element> input, typename Operation::Result* output,
                      Workspace*) {
#if __CUDA_ARCH__ >= 900
  using Partial = typename Operation::Partial;
  __shared__ Word barrier;
  __shared__ Word mail[kMostClusterBlocks];
  if (threadIdx.x == 0) {
    initialise_barrier(barrier);
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
        "fence.mbarrier_init.release.cluster;" ::"r"(shared_address(&barrier)),
        "r"(gridDim.x * unsigned{sizeof(Word)})
        : "memory");
  }
  __syncwarp();
  // The loads hide the wait for the first block's barrier to exist.
  asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
  const Partial partial = join_block<Operation>(fold_share<Operation, Aligned, kBatch>(input));
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
  if (threadIdx.x > 0) return;

  Word bits = 0;
  memcpy(&bits, &partial, sizeof(partial));
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];" ::"r"(
          in_first_block(&mail[blockIdx.x])),
      "l"(bits), "r"(in_first_block(&barrier))
      : "memory");
  if (blockIdx.x > 0) return;
  wait_for_phase(barrier, 0);
  Partial partials[kMostClusterBlocks];
#pragma unroll
  for (unsigned block = 0; block < kMostClusterBlocks; ++block) {
    partials[block] = Operation::identity();
    if (block < gridDim.x) memcpy(&partials[block], &mail[block], sizeof(Partial));
  }
  *output = static_cast<typename Operation::Result>(fold<kMostClusterBlocks, Operation>(partials));
#endif
}

}  // namespace reduction_lab::detail
