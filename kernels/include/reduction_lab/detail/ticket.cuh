// Joining blocks through global memory in one round trip, with no fence.
//
// A block stores its total in a slot, takes a ticket and reads its group's slots, all at once.
// A slot carries a seal that proves it was written, so the holder of the last ticket needs no
// ordering: it reads an unsealed slot again. Every other member has taken its ticket by then,
// so it waits only for a store in flight, never for a block that has yet to start.
#pragma once

#include <reduction_lab/detail/block.cuh>
#include <reduction_lab/detail/shape.hpp>

namespace reduction_lab::detail {

using Word = unsigned long long;

inline constexpr unsigned kSlotsPerLane = 8;
inline constexpr unsigned kGroupSize = kWarp * kSlotsPerLane;
inline constexpr Word kSeal = 0xd1b54a32d192ed03;
inline constexpr Word kTicketStep = 0x9e3779b97f4a7c15;
inline constexpr Word kTicketStepInverse = 0xf1de83e19937733d;
static_assert(kTicketStep * kTicketStepInverse == 1);
// Many seconds of polling. Counting polls, not time, keeps preemption from tripping it.
inline constexpr unsigned kMostPolls = 1U << 26;

struct alignas(16) Slot {
  Word bits;
  Word sealed_bits;
};

struct Group {
  alignas(128) Slot slots[kGroupSize];
  Word ticket;
};

// A call leaves every word that it used at zero.
struct Workspace {
  Group top;
  Group groups[kMostBlocks / kGroupSize];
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

template <typename Total>
__device__ __forceinline__ Slot seal(Total total) {
  Word bits = 0;
  memcpy(&bits, &total, sizeof(total));
  return {bits, bits ^ kSeal};
}

// Tickets count in steps of a large odd number, so what other code left in the workspace does
// not pass for a count. Whoever finds such contents starts the count afresh.
__device__ __forceinline__ unsigned arrivals_before(Word* ticket, Word found) {
  const auto is_count = [](Word word) { return word * kTicketStepInverse < kGroupSize; };
  if (!is_count(found)) {
    for (Word expected = found + kTicketStep; !is_count(found); expected = found) {
      found = atomicCAS(ticket, expected, kTicketStep);
      if (found == expected) return 0;
    }
    found = atomicAdd(ticket, kTicketStep);
  }
  return static_cast<unsigned>(found * kTicketStepInverse);
}

// Called by one whole warp of each member. True for the last to arrive, whose `total` becomes
// the group's. The slots are joined by index, so it does not matter which member that is.
template <typename Operation, bool ReadAhead>
__device__ __forceinline__ bool join_group(typename Operation::Total& total, Group& group,
                                           unsigned member, unsigned members) {
  using Total = typename Operation::Total;
  const unsigned lane = threadIdx.x;
  Slot* const lane_slots = group.slots + lane;
  Slot slots[kSlotsPerLane];
  for (Slot& slot : slots) slot = seal<Total>(Operation::identity());
  const auto read_slots = [&] {
#pragma unroll
    for (unsigned k = 0; k < kSlotsPerLane; ++k) {
      if (lane + k * kWarp < members) slots[k] = load_slot(lane_slots + k * kWarp);
    }
  };

  // The lane that stores this block's slot is the one that reads and clears it.
  Word found = 0;
  if (lane == member % kWarp) {
    store_slot(&group.slots[member], seal(total));
    found = atomicAdd(&group.ticket, kTicketStep);
  }
  if constexpr (ReadAhead) read_slots();
  const bool last = lane == member % kWarp && arrivals_before(&group.ticket, found) == members - 1;
  if (!__any_sync(kAllLanes, last)) return false;
  if constexpr (!ReadAhead) read_slots();

#pragma unroll 1
  for (unsigned polls = 0;; ++polls) {
    Word broken = 0;
    for (const Slot& slot : slots) broken |= slot.bits ^ slot.sealed_bits ^ kSeal;
    if (__all_sync(kAllLanes, broken == 0)) break;
    if (polls == kMostPolls) __trap();
    read_slots();
  }

  Total totals[kSlotsPerLane];
#pragma unroll
  for (unsigned k = 0; k < kSlotsPerLane; ++k) {
    memcpy(&totals[k], &slots[k].bits, sizeof(Total));
    if (lane + k * kWarp < members) store_slot(lane_slots + k * kWarp, Slot{});
  }
  if (last) atomicExch(&group.ticket, 0);
  total = join_warp<Operation>(fold<kSlotsPerLane, Operation>(totals));
  return true;
}

// Starts the trip to DRAM for this block's slot and ticket while the input is still being read.
__device__ __forceinline__ void prefetch_workspace(Workspace* workspace) {
  const auto prefetch = [](const void* line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
  };
  if (threadIdx.x > 0) return;
  const Group& group = workspace->groups[blockIdx.x / kGroupSize];
  prefetch(&group.slots[blockIdx.x % kGroupSize]);
  prefetch(&group.ticket);
  if (gridDim.x <= kGroupSize) return;
  prefetch(&workspace->top.slots[blockIdx.x / kGroupSize]);
  prefetch(&workspace->top.ticket);
}

// Called by the first warp of every block. True where `total` has become the grid's.
template <typename Operation, bool ReadAhead = true>
__device__ __forceinline__ bool join_grid(typename Operation::Total& total, Workspace* workspace) {
  Group* group = &workspace->groups[blockIdx.x / kGroupSize];
  unsigned index = blockIdx.x;
  unsigned count = gridDim.x;
#pragma unroll 1
  while (true) {
    const unsigned members = min(kGroupSize, count - index / kGroupSize * kGroupSize);
    if (!join_group<Operation, ReadAhead>(total, *group, index % kGroupSize, members)) return false;
    if (count <= kGroupSize) return true;
    group = &workspace->top;
    index /= kGroupSize;
    count = (count + kGroupSize - 1) / kGroupSize;
  }
}

}  // namespace reduction_lab::detail
