// Emptying the L2 cache of a case's data.
#pragma once

#include "harness/cuda.hpp"

namespace lab {

class Eviction {
 public:
  Eviction();

  // Leaves the cache full of clean lines, which cost nothing to replace.
  void by_reading(cudaStream_t stream) const;
  // Leaves dirty lines, whose write-back is charged to the next kernel. Kept to measure that.
  void by_writing(cudaStream_t stream) const;

 private:
  std::size_t bytes_;
  Memory buffer_;
};

}  // namespace lab
