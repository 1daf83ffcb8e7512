// Passing a value between blocks with no fence: a slot holds {bits, bits ^ kSeal}, so it shows for
// itself when it has arrived. ticket.cuh has the proof. A wider value takes a slot for each word.
#pragma once

#include <reduction_lab/detail/arch/arithmetic.cuh>

namespace reduction_lab::detail {

inline constexpr std::uint64_t kSeal = 0xc9bd39adc8a55722;
// Over a minute of polling. Counting polls, not time, keeps preemption from tripping it.
inline constexpr unsigned kMaxPolls = 1U << 28;

template <typename Value>
inline constexpr unsigned kWords =
    (sizeof(Value) + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);

template <typename Value>
struct Words {
  std::uint64_t at[kWords<Value>];
};

template <typename Value>
__device__ __forceinline__ Words<Value> as_words(Value value) {
  Words<Value> words{};
  memcpy(words.at, &value, sizeof(value));
  return words;
}

template <typename Value>
__device__ __forceinline__ Value from_words(Words<Value> words) {
  Value value;
  memcpy(static_cast<void*>(&value), words.at, sizeof(value));
  return value;
}

using Counter = unsigned long long;  // the 64-bit type of CUDA's atomics

// A slot that carries no value may serve as a ticket counter.
struct alignas(16) Slot {
  Counter bits;
  std::uint64_t sealed_bits;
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

// `apart` is the stride, in slots, from one word of a value to the next.
template <typename Value>
__device__ __forceinline__ void send(Slot* slots, unsigned member, Value value,
                                     unsigned apart = 1) {
  const Words<Value> words = detail::as_words(value);
  slots += member * kWords<Value>;
  for (unsigned i = 0; i < kWords<Value>; ++i) {
    store_slot(slots + i * apart, {words.at[i], words.at[i] ^ kSeal});
  }
}

template <typename Value>
__device__ __forceinline__ Seen<Value> look(const Slot* slots, unsigned member,
                                            unsigned apart = 1) {
  Seen<Value> seen;
  slots += member * kWords<Value>;
  for (unsigned i = 0; i < kWords<Value>; ++i) seen.slots[i] = load_slot(slots + i * apart);
  return seen;
}

// Waits for the value and zeroes its slots. `seen` is what an earlier look gave, if there was one.
template <typename Value>
__device__ __forceinline__ Value receive(Slot* slots, unsigned member, Seen<Value> seen = {},
                                         unsigned apart = 1) {
  const auto arrived = [&] {
    bool all = true;
    for (const Slot& slot : seen.slots) all &= (slot.bits ^ slot.sealed_bits) == kSeal;
    return all;
  };
  unsigned polls = 0;
#pragma unroll 1
  while (!arrived()) {
    if (++polls == kMaxPolls) __trap();
    seen = look<Value>(slots, member, apart);
  }
  Words<Value> words;
  for (unsigned i = 0; i < kWords<Value>; ++i) {
    store_slot(slots + member * kWords<Value> + i * apart, {});
    words.at[i] = seen.slots[i].bits;
  }
  return detail::from_words(words);
}

}  // namespace reduction_lab::detail
