// Passing a value between blocks with no fence: a slot holds {bits, bits ^ kSeal}, so it shows for
// itself when it has arrived. ticket.cuh has the proof. A wider value takes a slot for each word.
#pragma once

#include <reduction_lab/detail/numbers.cuh>

namespace reduction_lab::detail {

inline constexpr Word kSeal = 0xc9bd39adc8a55722;
// Over a minute of polling. Counting polls, not time, keeps preemption from tripping it.
inline constexpr unsigned kMostPolls = 1U << 28;

template <typename Value>
inline constexpr unsigned kWords = (sizeof(Value) + sizeof(Word) - 1) / sizeof(Word);

struct alignas(16) Slot {
  Word bits;
  Word sealed_bits;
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
struct Seen {
  Slot slots[kWords<Value>];
};

template <typename Value>
__device__ __forceinline__ void send(Slot* slots, unsigned member, Value value) {
  Word words[kWords<Value>] = {};
  memcpy(words, &value, sizeof(value));
  slots += member * kWords<Value>;
  for (unsigned i = 0; i < kWords<Value>; ++i) store_slot(slots + i, {words[i], words[i] ^ kSeal});
}

template <typename Value>
__device__ __forceinline__ Seen<Value> look(const Slot* slots, unsigned member) {
  Seen<Value> seen;
  slots += member * kWords<Value>;
  for (unsigned i = 0; i < kWords<Value>; ++i) seen.slots[i] = load_slot(slots + i);
  return seen;
}

// Waits for the value and zeroes its slots. `seen` is what an earlier look gave, if there was one.
template <typename Value>
__device__ __forceinline__ Value receive(Slot* slots, unsigned member, Seen<Value> seen = {}) {
  const auto arrived = [&] {
    bool all = true;
    for (const Slot& slot : seen.slots) all &= (slot.bits ^ slot.sealed_bits) == kSeal;
    return all;
  };
  unsigned polls = 0;
#pragma unroll 1
  while (!arrived()) {
    if (++polls == kMostPolls) __trap();
    seen = look<Value>(slots, member);
  }
  Word words[kWords<Value>];
  for (unsigned i = 0; i < kWords<Value>; ++i) {
    store_slot(slots + member * kWords<Value> + i, {});
    words[i] = seen.slots[i].bits;
  }
  Value value;
  memcpy(&value, words, sizeof(value));
  return value;
}

}  // namespace reduction_lab::detail
