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

// The slots of some members' values. By default, those of one value lie together.
template <typename Value>
struct Slots {
  Slot* first;
  unsigned members_apart = kWords<Value>;
  unsigned words_apart = 1;

  __device__ Slot* of(unsigned member, unsigned word) const {
    return first + member * members_apart + word * words_apart;
  }
};

template <typename Value>
__device__ __forceinline__ void send(Slots<Value> slots, unsigned member, Value value) {
  const Words<Value> words = detail::as_words(value);
  for (unsigned i = 0; i < kWords<Value>; ++i) {
    store_slot(slots.of(member, i), {words.at[i], words.at[i] ^ kSeal});
  }
}

template <typename Value>
__device__ __forceinline__ Seen<Value> look(Slots<Value> slots, unsigned member) {
  Seen<Value> seen;
  for (unsigned i = 0; i < kWords<Value>; ++i) seen.slots[i] = load_slot(slots.of(member, i));
  return seen;
}

// Waits for the value and zeroes its slots. `seen` is what an earlier look gave, if there was one.
template <typename Value>
__device__ __forceinline__ Value receive(Slots<Value> slots, unsigned member,
                                         Seen<Value> seen = {}) {
  const auto arrived = [&] {
    bool all = true;
    for (const Slot& slot : seen.slots) all &= (slot.bits ^ slot.sealed_bits) == kSeal;
    return all;
  };
  unsigned polls = 0;
#pragma unroll 1
  while (!arrived()) {
    if (++polls == kMaxPolls) __trap();
    seen = detail::look(slots, member);
  }
  Words<Value> words;
  for (unsigned i = 0; i < kWords<Value>; ++i) {
    store_slot(slots.of(member, i), {});
    words.at[i] = seen.slots[i].bits;
  }
  return detail::from_words(words);
}

}  // namespace reduction_lab::detail
