// Joining blocks through global memory, with no fence and no atomic after the loads.
//
// Blocks form groups of as many as a block has threads. A block takes its ticket as it starts, so
// the atomic's latency hides behind the loads. Whoever gets a group's last ticket knows that every
// other member has started, and may wait for them: CUDA lets a block that has started finish.
// A stored value carries a seal that proves it is there, so nothing needs ordering.
#pragma once

#include <reduction_lab/detail/block.cuh>

namespace reduction_lab::detail {

using Word = unsigned long long;

inline constexpr Word kSeal = 0xd1b54a32d192ed03;
inline constexpr Word kTicketStep = 0x9e3779b97f4a7c15;
inline constexpr Word kTicketStepInverse = 0xf1de83e19937733d;
static_assert(kTicketStep * kTicketStepInverse == 1);
// Over a minute of polling. Counting polls, not time, keeps preemption from tripping it.
inline constexpr unsigned kMostPolls = 1U << 28;

struct alignas(16) Slot {
  Word bits;
  Word sealed_bits;
};

// A call leaves every word that it used at zero.
struct Workspace {
  alignas(128) Slot top_slots[kMostThreads];
  Slot slots[kMostBlocks];
  Word tickets[kMostBlocks / kLeastThreads];
  Word top_ticket;
};

#if __CUDA_ARCH__ >= 700
#define REDUCTION_LAB_RELAXED "relaxed.gpu"
#else
#define REDUCTION_LAB_RELAXED "volatile"
#endif

__device__ __forceinline__ void store_slot(Slot* slot, Slot value) {
  asm volatile("st." REDUCTION_LAB_RELAXED ".global.v2.u64 [%0], {%1, %2};" ::"l"(slot),
               "l"(value.bits), "l"(value.sealed_bits)
               : "memory");
}

// The two words need not arrive together: a mixed pair passes only if its value is right.
__device__ __forceinline__ Slot load_slot(const Slot* slot) {
  Slot value;
  asm volatile("ld." REDUCTION_LAB_RELAXED ".global.v2.u64 {%0, %1}, [%2];"
               : "=l"(value.bits), "=l"(value.sealed_bits)
               : "l"(slot)
               : "memory");
  return value;
}

#undef REDUCTION_LAB_RELAXED

template <typename Value>
__device__ __forceinline__ Slot seal(Value value) {
  Word bits = 0;
  memcpy(&bits, &value, sizeof(value));
  return {bits, bits ^ kSeal};
}

// `found` is what an earlier look at the slot gave, if there was one.
template <typename Value>
__device__ __forceinline__ Value receive(Slot* slot, Slot found) {
  unsigned polls = 0;
#pragma unroll 1
  while ((found.bits ^ found.sealed_bits) != kSeal) {
    if (++polls == kMostPolls) __trap();
    found = load_slot(slot);
  }
  store_slot(slot, {});
  Value value;
  memcpy(&value, &found.bits, sizeof(value));
  return value;
}

// Only the first thread takes it. Were the address plainly the same for every lane, the compiler
// would share one atomic among them and wait for its result on the spot.
__device__ __forceinline__ Word take_ticket(Word* ticket) {
  Word found = 0;
  asm volatile(
      "{ .reg .pred first; setp.eq.u32 first, %1, 0; @first atom.global.add.u64 %0, [%2], %3; }"
      : "+l"(found)
      : "r"(threadIdx.x), "l"(ticket + threadIdx.x), "l"(kTicketStep)
      : "memory");
  return found;
}

// Tickets count in steps of a large odd number, so what other code left in the workspace does
// not pass for a count.
__device__ __forceinline__ bool is_count(Word word) {
  return word * kTicketStepInverse < kMostThreads;
}

// Whoever finds such contents starts the count afresh, or joins the one that another has started.
inline __device__ __noinline__ Word retake_ticket(Word* ticket, Word found) {
  for (Word expected = found + kTicketStep;; expected = found) {
    found = atomicCAS(ticket, expected, kTicketStep);
    if (found == expected) return 0;
    if (is_count(found)) return atomicAdd(ticket, kTicketStep);
  }
}

// Called by every thread of a member with the member's total. True in the member that started
// last, where that becomes the group's. The members are joined by index, so it does not
// matter which block that is.
template <typename Operation, typename OnLast>
__device__ __forceinline__ bool gather(typename Operation::Total& total, Slot* slots, Word* ticket,
                                       Word found, unsigned member, unsigned members, Slot seen,
                                       OnLast on_last) {
  bool last = false;
  if (threadIdx.x == 0) {
    store_slot(slots + member, seal(total));
    if (__builtin_expect(!is_count(found), false)) found = retake_ticket(ticket, found);
    last = static_cast<unsigned>(found * kTicketStepInverse) == members - 1;
    if (last) atomicExch(ticket, 0);
  }
  if (!__syncthreads_or(last)) return false;
  on_last();
  total = Operation::identity();
  if (threadIdx.x < members) total = receive<typename Operation::Total>(slots + threadIdx.x, seen);
  total = join_block<Operation>(total);
  return true;
}

// A block's size is a power of two.
__device__ __forceinline__ unsigned group_of(unsigned block) {
  return block >> (31 - __clz(blockDim.x));
}

// `Levels` is 0 for one block, 1 for one group, and 2 for more.
template <int Levels>
__device__ __forceinline__ Word take_first_ticket(Workspace* workspace) {
  if constexpr (Levels == 0) return 0;
  if (Levels == 2 && threadIdx.x == 0) {
    // A slot is half a sector, so reading one that was stored outside the cache waits for memory.
    asm volatile("prefetch.global.L2 [%0];" ::"l"(workspace->slots + blockIdx.x));
  }
  return take_ticket(Levels == 1 ? &workspace->top_ticket
                                 : workspace->tickets + group_of(blockIdx.x));
}

// Called by every thread with its own partial. True in the block where that becomes the grid's.
template <typename Operation, int Levels>
__device__ __forceinline__ bool join_grid(typename Operation::Partial& partial,
                                          Workspace* workspace, Word found) {
  partial = join_block<Operation>(partial);
  if constexpr (Levels > 0) {
    typename Operation::Total total = partial;
    unsigned member = blockIdx.x;
    unsigned members = gridDim.x;
    Slot seen{};
    if constexpr (Levels == 2) {
      const unsigned first = member & ~(blockDim.x - 1);
      const unsigned groups = group_of(members - 1) + 1;
      // The other groups have mostly finished, so their totals are read while this one's arrive.
      const auto look_ahead = [&] {
        found = take_ticket(&workspace->top_ticket);
        if (threadIdx.x < groups) seen = load_slot(workspace->top_slots + threadIdx.x);
      };
      if (!gather<Operation>(total, workspace->slots + first, workspace->tickets + group_of(member),
                             found, member - first, min(members - first, blockDim.x), {},
                             look_ahead)) {
        return false;
      }
      member = group_of(member);
      members = groups;
      // What the first thread will store: other lanes may hold a NaN with another payload.
      const Slot own = seal(__shfl_sync(kAllLanes, total, 0));
      if (threadIdx.x == member) seen = own;
    }
    if (!gather<Operation>(total, workspace->top_slots, &workspace->top_ticket, found, member,
                           members, seen, [] {}))
      return false;
    partial = static_cast<typename Operation::Partial>(total);
  }
  return true;
}

}  // namespace reduction_lab::detail
