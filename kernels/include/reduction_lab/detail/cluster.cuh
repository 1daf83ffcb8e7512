// Joining the blocks of one thread-block cluster through distributed shared memory (sm_90 on).
//
// CUDA runs a cluster's blocks together, so they may wait for each other. Each sends its total
// to the first with an asynchronous store that a barrier counts, which needs no fence.
#pragma once

#include <reduction_lab/detail/ticket.cuh>

namespace reduction_lab::detail {

struct Mailbox {
  Word barrier;
  Word totals[kMostClusterBlocks];
};

#if __CUDA_ARCH__ >= 900

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ unsigned in_first_block(const void* pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, 0;" : "=r"(address) : "r"(shared_address(pointer)));
  return address;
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

// Called by every thread before the loads, which hide the barrier's latency.
__device__ __forceinline__ void open_mailbox(Mailbox& mailbox) {
  if (threadIdx.x == 0) {
    initialise_barrier(mailbox.barrier);
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
        "fence.mbarrier_init.release.cluster;" ::"r"(shared_address(&mailbox.barrier)),
        "r"(gridDim.x * unsigned{sizeof(Word)})
        : "memory");
  }
  __syncwarp();
  asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
}

// Called by every thread. True for the first warp of the first block, which gets the total.
template <typename Operation>
__device__ __forceinline__ bool join_cluster(typename Operation::Total& total, Mailbox& mailbox) {
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
  if (threadIdx.x == 0) {
    Word bits = 0;
    memcpy(&bits, &total, sizeof(total));
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];" ::"r"(
            in_first_block(&mailbox.totals[blockIdx.x])),
        "l"(bits), "r"(in_first_block(&mailbox.barrier))
        : "memory");
  }
  if (blockIdx.x > 0 || threadIdx.x >= kWarp) return false;

  wait_for_phase(mailbox.barrier, 0);
  total = Operation::identity();
  if (threadIdx.x < gridDim.x) memcpy(&total, &mailbox.totals[threadIdx.x], sizeof(total));
  total = join_warp<Operation>(total);
  return true;
}

#else  // The host never launches a cluster on this code.

__device__ __forceinline__ void open_mailbox(Mailbox&) { __trap(); }

template <typename Operation>
__device__ __forceinline__ bool join_cluster(typename Operation::Total&, Mailbox&) {
  return false;
}

#endif

}  // namespace reduction_lab::detail
