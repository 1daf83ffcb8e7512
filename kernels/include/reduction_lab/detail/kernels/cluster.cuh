// Combining the blocks of one thread-block cluster through distributed shared memory (sm_90 on).
//
// CUDA runs a cluster's blocks together, so they may wait for each other. Each sends its partial
// to the first with an asynchronous store that a barrier counts, which needs no fence.
#pragma once

#include <reduction_lab/detail/grid/ticket.cuh>
#include <reduction_lab/detail/thread/load.cuh>

namespace reduction_lab::detail {

#if __CUDA_ARCH__ >= 900

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// A barrier for one arrival, which also counts the bytes that this arrival announces.
__device__ __forceinline__ void initialise_barrier(std::uint64_t& barrier) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(&barrier)) : "memory");
}

__device__ __forceinline__ void wait_for_phase(std::uint64_t& barrier, unsigned parity) {
  unsigned complete = 0;
#pragma unroll 1
  for (unsigned polls = 0; !complete; ++polls) {
    if (polls == kMaxPolls) __trap();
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

// The asynchronous store came with CUDA 12.1.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201
#define REDUCTION_LAB_CLUSTERS 1
#else
#define REDUCTION_LAB_CLUSTERS 0
#endif

// The blocks are combined in the order of grid_reduce, so either gives the same bits.
template <typename Agent, bool Aligned>
static __global__ void __launch_bounds__(kMaxThreads, 1)
    reduce_in_cluster(Input<typename Agent::Element> input, Agent agent, Workspace*) {
#if __CUDA_ARCH__ >= 900 && REDUCTION_LAB_CLUSTERS
  using Reducer = typename Agent::Reducer;
  using WideAccumulator = WideOf<Reducer>;
  const Reducer& reducer = agent.reducer;
  __shared__ std::uint64_t barrier;
  __shared__ std::uint64_t mail[kMaxClusterBlocks][kWords<WideAccumulator>];
  if (threadIdx.x == 0) {
    initialise_barrier(barrier);
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
        "fence.mbarrier_init.release.cluster;" ::"r"(shared_address(&barrier)),
        "r"(gridDim.x * unsigned{sizeof(mail[0])})
        : "memory");
  }
  __syncwarp();
  // The loads hide the wait for the first block's barrier to exist.
  asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
  const auto own = detail::convert<WideAccumulator>(detail::block_reduce(
      reducer, agent.template thread_reduce<Aligned, kBatch>(input, PlainLoad{})));
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
  if (threadIdx.x > 0) return;

  const Words<WideAccumulator> words = detail::as_words(own);
  for (unsigned i = 0; i < kWords<WideAccumulator>; ++i) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];" ::"r"(
            in_first_block(&mail[blockIdx.x][i])),
        "l"(words.at[i]), "r"(in_first_block(&barrier))
        : "memory");
  }
  if (blockIdx.x > 0) return;
  wait_for_phase(barrier, 0);
  WideAccumulator totals[kMaxClusterBlocks];
#pragma unroll
  for (unsigned block = 0; block < kMaxClusterBlocks; ++block) {
    totals[block] = detail::identity_of<WideAccumulator>(reducer);
    if (block < gridDim.x)
      memcpy(static_cast<void*>(&totals[block]), mail[block], sizeof(WideAccumulator));
  }
  static_assert(kMaxClusterBlocks == 8);
  const auto pair = [&](unsigned block) {
    return reducer.combine(totals[block], totals[block + 4]);
  };
  const WideAccumulator total =
      reducer.combine(reducer.combine(pair(0), pair(2)), reducer.combine(pair(1), pair(3)));
  agent.store(detail::convert<AccumulatorOf<Reducer>>(total), input.size());
#else
  __trap();  // the host never launches this, and must not take it for a success if it does
#endif
}

}  // namespace reduction_lab::detail
