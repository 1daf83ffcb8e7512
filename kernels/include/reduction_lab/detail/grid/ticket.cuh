// Combining blocks through global memory, with no fence and no atomic after the loads.
//
// Blocks form groups of as many as a block has threads. A group has one ticket counter and each
// member one slot, all zero between calls.
// 1. As it starts, a block takes a ticket by an atomic addition (take_first_ticket), whose
//    latency then hides behind the loads.
// 2. It reduces its elements, and stores {bits, bits ^ kSeal} in its slot (send).
// 3. The holder of the last ticket is the group's collector, and the others end. It zeroes the
//    counter (is_last), polls each slot until it is sealed, zeroes it (receive), and combines.
// 4. The collector of any group but 0 is one more member of group 0: it takes a ticket there,
//    stores its total in of_groups, and goes to step 3. Group 0's collector has the result.
// Groups are counted from the grid's end, so that step 4 is mostly over long before it is needed.
//
// Why it is right:
// - One collector. Atomic additions to one word hand out every count once.
// - No deadlock. The last ticket proves that every member has started, so nobody waits for a
//   block that is not resident. A block stores its slot before it waits for anything, and a
//   collector of step 4 waits only for such blocks. This assumes that a started block goes on,
//   and that a relaxed store reaches a polling load in the end.
// - No fence. A ticket says only "started". The proof that a value is there is the slot itself,
//   so no order between two locations is relied on. Its words are relaxed, each atomic on its own.
//   {0, 0} fails the test. A torn {bits, 0} or {0, bits ^ kSeal} passes only if the word that has
//   not arrived is 0 too, and then the value is right.
// - Reuse. The counter is zeroed after its last addition. A slot's word is zeroed after its store
//   was seen, or that store is of 0. The end of the kernel orders both before the next call.
// - The same bits. Slots are combined by index, whichever block collects them.
// - A workspace that was never zeroed. Random contents pass for a sealed slot once in 2^64, and
//   for a count about once in 2^52 (is_count). Any other counter is restarted (retake_ticket).
#pragma once

#include <reduction_lab/detail/block/reduce.cuh>
#include <reduction_lab/detail/grid/slot.cuh>

namespace reduction_lab::detail {

// Drawn at random, as kSeal is: other code leaves well-known constants in memory.
inline constexpr Counter kTicketStep = 0x94a3dc6b0c7f1879;
inline constexpr Counter kTicketStepInverse = 0x45527c9aee53d1c9;
static_assert(kTicketStep * kTicketStepInverse == 1);

inline constexpr unsigned kMaxGroups = kMaxBlocks / kMinThreads;
inline constexpr unsigned kMaxMembers = kMaxThreads + kMaxGroups;

// A call leaves every word that it used at zero.
struct Workspace {
  alignas(128) Counter tickets[kMaxGroups];
  Slot of_groups[kMaxGroups];
  Slot of_blocks[kMaxSlots];
};

// With room to align it, so that any address will do.
inline constexpr std::size_t kWorkspaceBytes = sizeof(Workspace) + alignof(Workspace);

inline Workspace* workspace_at(void* memory) {
  const std::size_t padding = -reinterpret_cast<std::uintptr_t>(memory) % alignof(Workspace);
  return reinterpret_cast<Workspace*>(static_cast<char*>(memory) + padding);
}

// Only the first thread takes it. Were the address plainly the same for every lane, the compiler
// would share one atomic among them and wait for its result on the spot.
__device__ __forceinline__ std::uint64_t take_ticket(Counter* ticket, bool needed = true) {
  std::uint64_t found;
  asm volatile(
      "{ .reg .pred first; setp.eq.u32 first, %1, 0; @first atom.global.add.u64 %0, [%2], %3; }"
      : "=l"(found)
      : "r"(needed ? threadIdx.x : 1), "l"(ticket + threadIdx.x), "l"(kTicketStep)
      : "memory");
  return found;
}

// Tickets count in steps of a large odd number, so what other code left in the workspace does
// not pass for a count.
__device__ __forceinline__ bool is_count(std::uint64_t word) {
  return word * kTicketStepInverse < kMaxMembers;
}

// Whoever finds such contents starts the count afresh, or joins the one that another has started.
// It is not told what was found: the compiler would copy that argument, and wait for it, at once.
inline __device__ __noinline__ std::uint64_t retake_ticket(Counter* ticket) {
  for (Counter expected = 0, found;; expected = found) {
    found = atomicCAS(ticket, expected, kTicketStep);
    if (found == expected) return 0;
    if (is_count(found)) return atomicAdd(ticket, kTicketStep);
  }
}

// Called by every thread of a member. True in the member that started last.
__device__ __forceinline__ bool is_last(Counter* ticket, std::uint64_t found, unsigned members) {
  bool last = false;
  if (threadIdx.x == 0) {
    if (__builtin_expect(!is_count(found), false)) found = retake_ticket(ticket);
    last = static_cast<unsigned>(found * kTicketStepInverse) == members - 1;
    if (last) atomicExch(ticket, 0);
  }
  return __syncthreads_or(last);
}

__device__ __forceinline__ unsigned place_of_block() { return gridDim.x - 1 - blockIdx.x; }

// `Levels` is 0 for one block, 1 for one group, and 2 for more. A block's size is a power of two.
template <int Levels>
__device__ __forceinline__ unsigned group_of(unsigned place) {
  return Levels == 2 ? place >> (31 - __clz(blockDim.x)) : 0;
}

template <int Levels>
__device__ __forceinline__ std::uint64_t take_first_ticket(Workspace* workspace) {
  if constexpr (Levels == 0) return 0;
  return take_ticket(workspace->tickets + group_of<Levels>(place_of_block()));
}

// Called by every thread with its own partial. True in the block where that becomes the grid's.
// Members are combined by index, so it does not matter which block that is.
template <int Levels, typename Reducer>
__device__ __forceinline__ bool grid_reduce(const Reducer& reducer, AccumulatorOf<Reducer>& partial,
                                            Workspace* workspace, std::uint64_t found) {
  using WideAccumulator = WideOf<Reducer>;
  partial = detail::block_reduce(reducer, partial);
  if constexpr (Levels > 0) {
    const unsigned place = place_of_block();
    if (threadIdx.x == 0)
      detail::send(workspace->of_blocks, place, detail::convert<WideAccumulator>(partial));
    if (const unsigned group = group_of<Levels>(place)) {
      const unsigned first = group * blockDim.x;
      const unsigned blocks = min(gridDim.x - first, blockDim.x);
      if (!is_last(workspace->tickets + group, found, blocks)) return false;
      found = take_ticket(workspace->tickets);
      WideAccumulator total = detail::identity_of<WideAccumulator>(reducer);
      if (threadIdx.x < blocks)
        total = detail::receive<WideAccumulator>(workspace->of_blocks, first + threadIdx.x);
      total = detail::block_reduce(reducer, total);
      if (threadIdx.x == 0) detail::send(workspace->of_groups, group - 1, total);
    }
    const unsigned blocks = Levels == 2 ? blockDim.x : gridDim.x;
    const unsigned groups = group_of<Levels>(gridDim.x - 1);
    if (!is_last(workspace->tickets, found, blocks + groups)) return false;
    Seen<WideAccumulator> early{};
    if (threadIdx.x < groups) early = look<WideAccumulator>(workspace->of_groups, threadIdx.x);
    WideAccumulator total = detail::identity_of<WideAccumulator>(reducer);
    if (threadIdx.x < blocks)
      total = detail::receive<WideAccumulator>(workspace->of_blocks, threadIdx.x);
    if (threadIdx.x < groups) {
      total = reducer.combine(
          total, detail::receive<WideAccumulator>(workspace->of_groups, threadIdx.x, early));
    }
    partial = detail::convert<AccumulatorOf<Reducer>>(detail::block_reduce(reducer, total));
  }
  return true;
}

}  // namespace reduction_lab::detail
