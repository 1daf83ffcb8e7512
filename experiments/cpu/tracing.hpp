// An element type that records each load, store and addition, for the pictures of a kernel's lanes.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <string>
#include <vector>

namespace lab {

constexpr unsigned kTracedBlocks = 64;
constexpr unsigned kTracedElements = 1 << 19;
alignas(16) inline unsigned char global_memory[8 * kTracedElements];

struct Action {
  unsigned barriers;
  unsigned warp_steps;  // since the last barrier
  const char* what;
  const void* address;
  unsigned size;
};

struct History {
  unsigned barriers = 0;
  unsigned warp_steps = 0;
  std::vector<Action> events;
};
inline History histories[kTracedBlocks][cpu::kMaxThreads];

inline void note(const char* what, const void* address = nullptr, unsigned size = 0) {
  History& own = histories[blockIdx.x][threadIdx.x];
  own.events.push_back({own.barriers, own.warp_steps, what, address, size});
}

inline void take_step(const char* event) {
  History& own = histories[blockIdx.x][threadIdx.x];
  ++own.warp_steps;
  if (event == std::string("barrier")) {
    ++own.barriers;
    own.warp_steps = 0;
  } else if (event == std::string("multiply")) {
    note("add");
    note("multiply");
  }
}

template <typename Plain>
class Traced {
 public:
  Traced(Plain plain = {}) : plain_(plain) {}
  Traced(const Traced& other) : plain_(other.load()) {}
  Traced& operator=(Traced other) {
    touch("global store", "shared store");
    plain_ = other.plain_;
    return *this;
  }
  Traced operator-() const { return {}; }
  Traced& operator+=(Traced other) { return *this = *this + other; }
  // No teaching kernel's path depends on its sums, so they are not worked out.
  friend Traced operator+(Traced, Traced) {
    note("add");
    return {};
  }
  explicit operator bool() const { return load(); }

 private:
  Plain load() const {
    touch("global load", "shared load");
    return plain_;
  }

  // Anything that is in neither memory stands for a register.
  void touch(const char* global, const char* shared) const {
    const auto* self = reinterpret_cast<const unsigned char*>(this);
    if (self >= global_memory && self < global_memory + sizeof(global_memory)) {
      note(global, this, sizeof(Plain));
    } else if (cpu::is_shared(this)) {
      note(shared, this, sizeof(Plain));
    }
  }

  Plain plain_;
};
using Value = Traced<int>;

using ::__reduce_add_sync;
inline Value __reduce_add_sync(unsigned mask, Value value) {
  __syncwarp(mask);
  return value + value;
}

// Prints the events of two blocks: one with the fewest, and then the one with the most.
template <typename Call>
void trace_grid(unsigned threads, Call call) {
  static unsigned words[kTracedBlocks * cpu::kMaxThreads];
  auto* input = reinterpret_cast<Value*>(global_memory);
  cpu::observer = take_step;
  cpu::run_grid(kTracedBlocks, threads, 8 * threads, [&] {
    call(input, input + kTracedElements, 8 * threads * kTracedBlocks, words);
    note("end");
  });
  const auto [other, last] = std::minmax_element(
      std::begin(histories), std::end(histories), [](const auto& one, const auto& another) {
        return one[0].events.size() < another[0].events.size();
      });
  for (const bool is_last : {false, true}) {
    for (unsigned thread = 0; thread < threads; ++thread) {
      for (const Action& event : (is_last ? *last : *other)[thread].events) {
        std::printf("%d,%u,%u,%u,%s,%zu,%u\n", is_last, thread, event.barriers, event.warp_steps,
                    event.what, reinterpret_cast<std::size_t>(event.address), event.size);
      }
    }
  }
}

}  // namespace lab
