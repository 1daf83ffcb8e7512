// The groups that the teaching kernels use.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

template <unsigned Threads>
struct block_tile_memory {};

struct thread_block {
  void sync() const { __syncthreads(); }
};

struct grid_group {
  void sync() const { cpu::grid_barrier(); }
};

template <unsigned Size>
struct thread_block_tile {
  unsigned thread_rank() const { return threadIdx.x % Size; }
};

template <typename... Scratch>
thread_block this_thread_block(Scratch&...) {
  return {};
}

inline grid_group this_grid() { return {}; }

template <unsigned Size>
thread_block_tile<Size> tiled_partition(thread_block) {
  return {};
}

}  // namespace cooperative_groups
