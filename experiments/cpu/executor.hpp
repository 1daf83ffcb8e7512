// Runs a CUDA grid on one CPU thread, to check a kernel's logic. It never gives a time.
//
// Each CUDA thread is a fiber, which runs until it must wait. Blocks, warps and lanes take their
// turns in a seeded order, so a thread that lacks a barrier runs far ahead of the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;

namespace cpu {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kMaxThreads = 1024;
inline constexpr int kSms = 2;
inline constexpr int kBlocksPerSm = 2;

void run_grid(dim3 grid, dim3 block, std::size_t shared_bytes, const std::function<void()>& thread);

// Says where the running thread is, and ends the program with status 1.
[[noreturn]] void fail(const char* what);

// Threads that have exited are not waited for. True if any thread's predicate is.
bool block_barrier(bool predicate = false);
void grid_barrier();

struct Lanes {
  const std::uint64_t* values;  // by lane
  unsigned present;
};

// Waits for the lanes in `mask` that have not exited, and gives the value that each has brought.
Lanes warp_barrier(unsigned mask, std::uint64_t value = 0);

// For a thread that waits in a loop. The others run before it goes on.
void poll();

// A clock that moves only while threads poll.
std::uint64_t nanoseconds();

// The block's memory for that declaration. It starts with large values, as if left by other code.
void* static_shared(const void* declaration, std::size_t bytes, std::size_t alignment);
void* dynamic_shared();
bool is_shared(const void* address);

// If set, it is told of each "barrier", "warp barrier" and "multiply" as a thread reaches it.
inline void (*observer)(const char* event) = nullptr;

inline void observe(const char* event) {
  if (observer != nullptr) observer(event);
}

}  // namespace cpu
