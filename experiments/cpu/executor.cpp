#include "executor.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "fiber.hpp"

namespace cpu {
namespace {

constexpr int kLeftover = 0x7b;
constexpr std::uint64_t kTurnNs = 50'000;
constexpr unsigned kMaxIdleTurns = 100'000;  // longer than any deadline of a kernel's own

enum class State : std::uint8_t { ready, polling, at_warp, at_block, at_grid, exited };

void run_threads();

struct Thread {
  Fiber fiber{run_threads};
  State state = State::exited;
  unsigned mask = 0;        // of the warp barrier, and then of the lanes that were there
  std::uint64_t value = 0;  // what it brings to a barrier
};

// An allocation of its own, so that AddressSanitizer sees an access past either end.
class Shared {
 public:
  Shared(std::size_t bytes, std::size_t alignment) : bytes_(bytes), memory_(nullptr, std::free) {
    void* start = nullptr;
    if (posix_memalign(&start, std::max<std::size_t>(alignment, 128), bytes) != 0)
      fail("no memory");
    memory_.reset(static_cast<char*>(std::memset(start, kLeftover, bytes)));
  }
  [[nodiscard]] char* start() const { return memory_.get(); }
  [[nodiscard]] bool holds(const void* at) const { return at >= start() && at < start() + bytes_; }

 private:
  std::size_t bytes_;
  std::unique_ptr<char, void (*)(void*)> memory_;
};

struct Block {
  unsigned index = 0;
  unsigned live = 0;
  bool any = false;  // of the last barrier's predicates
  std::deque<Thread> threads;
  std::array<std::uint64_t, kMaxThreads> exchanged{};
  std::map<const void*, Shared> shared;  // the dynamic memory is under null
};

struct Machine {
  std::array<Block, std::size_t{kSms} * kBlocksPerSm> blocks;
  std::minstd_rand random{2007};
  std::uint64_t clock = 0;
  const std::function<void()>* kernel = nullptr;
  Block* block = nullptr;
  Thread* thread = nullptr;
} machine;

void wait(State state) {
  machine.thread->state = state;
  machine.thread->fiber.suspend();
}

void run_threads() {
  while (true) {
    (*machine.kernel)();
    --machine.block->live;
    wait(State::exited);
  }
}

void start(Block& block, unsigned index, std::size_t shared_bytes) {
  block.index = index;
  block.live = blockDim.x;
  block.threads.resize(std::max<std::size_t>(block.threads.size(), blockDim.x));
  for (unsigned place = 0; place < blockDim.x; ++place) block.threads[place].state = State::ready;
  block.shared.clear();
  block.shared.try_emplace(nullptr, shared_bytes, 0);
}

// Releases the lanes of one complete warp barrier. False if there is none.
bool release_lanes(Block& block, unsigned first, unsigned lanes) {
  std::array<Thread*, kWarp> threads{};
  unsigned live = 0;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    threads[lane] = &block.threads[first + lane];
    if (threads[lane]->state != State::exited) live |= 1U << lane;
  }
  for (unsigned leader = 0; leader < lanes; ++leader) {
    if (threads[leader]->state != State::at_warp) continue;
    const unsigned mask = threads[leader]->mask;
    unsigned arrived = 0;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if (threads[lane]->state == State::at_warp && threads[lane]->mask == mask) {
        arrived |= 1U << lane;
      }
    }
    if (arrived != (mask & live)) continue;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      std::memset(&block.exchanged[first + lane], kLeftover, sizeof(std::uint64_t));
      if ((arrived >> lane & 1) == 0) continue;
      block.exchanged[first + lane] = threads[lane]->value;
      threads[lane]->mask = arrived;
      threads[lane]->state = State::ready;
    }
    return true;
  }
  return false;
}

// Runs one warp as far as it can go. False if all that it did was poll.
bool run_warp(Block& block, unsigned first) {
  const unsigned lanes = std::min(kWarp, blockDim.x - first);
  bool advanced = false;
  do {
    const unsigned order = machine.random() % kWarp;
    for (unsigned turn = 0; turn < kWarp; ++turn) {
      if ((turn ^ order) >= lanes) continue;
      threadIdx.x = first + (turn ^ order);
      Thread& thread = block.threads[threadIdx.x];
      if (thread.state != State::ready && thread.state != State::polling) continue;
      machine.thread = &thread;
      thread.fiber.resume();
      advanced |= thread.state != State::polling;
    }
  } while (release_lanes(block, first, lanes));
  return advanced;
}

unsigned count(const Block& block, State state) {
  return std::count_if(block.threads.begin(), block.threads.begin() + blockDim.x,
                       [=](const Thread& thread) { return thread.state == state; });
}

void release(Block& block) {
  block.any = false;
  for (unsigned place = 0; place < blockDim.x; ++place) {
    Thread& thread = block.threads[place];
    if (thread.state == State::exited) continue;
    block.any |= thread.value != 0;
    thread.state = State::ready;
  }
}

// Runs every warp to the block's next barrier.
bool run_block(Block& block) {
  machine.block = &block;
  blockIdx = {block.index % gridDim.x, block.index / gridDim.x % gridDim.y,
              block.index / gridDim.x / gridDim.y};
  const unsigned order = machine.random() % (kMaxThreads / kWarp);
  bool advanced = false;
  for (unsigned turn = 0; turn < kMaxThreads / kWarp; ++turn) {
    if (const unsigned first = (turn ^ order) * kWarp; first < blockDim.x) {
      advanced |= run_warp(block, first);
    }
  }
  if (count(block, State::at_block) == block.live) {
    release(block);
  } else if (!advanced && count(block, State::polling) + count(block, State::at_grid) == 0) {
    fail("deadlock: its threads wait at different barriers, and none can complete");
  }
  return advanced;
}

bool all_at_the_grid_barrier() {
  return std::all_of(machine.blocks.begin(), machine.blocks.end(), [](const Block& block) {
    return block.live == 0 || count(block, State::at_grid) == block.live;
  });
}

}  // namespace

void run_grid(dim3 grid, dim3 block, std::size_t shared_bytes,
              const std::function<void()>& thread) {
  if (block.y * block.z != 1) fail("a block may have only one dimension");
  gridDim = grid;
  blockDim = block;
  machine.kernel = &thread;
  std::vector<unsigned> waiting(std::size_t{grid.x} * grid.y * grid.z);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::shuffle(waiting.begin(), waiting.end(), machine.random);

  const auto is_live = [](const Block& each) { return each.live > 0; };
  unsigned idle_turns = 0;
  while (!waiting.empty() || std::any_of(machine.blocks.begin(), machine.blocks.end(), is_live)) {
    Block& chosen = machine.blocks.at(machine.random() % machine.blocks.size());
    if (chosen.live == 0) {
      if (waiting.empty()) continue;
      start(chosen, waiting.back(), shared_bytes);
      waiting.pop_back();
    }
    if (run_block(chosen)) {
      idle_turns = 0;
      continue;
    }
    machine.clock += kTurnNs;
    if (waiting.empty() && all_at_the_grid_barrier()) {
      for (Block& each : machine.blocks) {
        if (is_live(each)) release(each);
      }
    }
    if (++idle_turns == kMaxIdleTurns) fail("deadlock: it waits for something that never happens");
  }
}

void fail(const char* what) {
  std::fflush(stdout);
  std::fprintf(stderr, "block %u of %u: %s\n", blockIdx.x, gridDim.x, what);
  std::_Exit(1);
}

bool block_barrier(bool predicate) {
  observe("barrier");
  machine.thread->value = predicate ? 1 : 0;
  wait(State::at_block);
  return machine.block->any;
}

void grid_barrier() { wait(State::at_grid); }

Lanes warp_barrier(unsigned mask, std::uint64_t value) {
  observe("warp barrier");
  if ((mask >> threadIdx.x % kWarp & 1) == 0) fail("a lane is not in its own mask");
  machine.thread->mask = mask;
  machine.thread->value = value;
  wait(State::at_warp);
  return {&machine.block->exchanged.at(threadIdx.x - threadIdx.x % kWarp), machine.thread->mask};
}

void poll() { wait(State::polling); }

std::uint64_t nanoseconds() {
  poll();
  return machine.clock;
}

void* static_shared(const void* declaration, std::size_t bytes, std::size_t alignment) {
  return machine.block->shared.try_emplace(declaration, bytes, alignment).first->second.start();
}

void* dynamic_shared() { return machine.block->shared.at(nullptr).start(); }

bool is_shared(const void* address) {
  const auto& shared = machine.block->shared;
  return std::any_of(shared.begin(), shared.end(),
                     [=](const auto& each) { return each.second.holds(address); });
}

}  // namespace cpu
