// Emptying the L2 cache of a case's data.
#pragma once

#include <optional>

#include "harness/cuda.hpp"

namespace lab {

class L2Flush {
 public:
  L2Flush();

  // Leaves the cache full of clean lines, which cost nothing to replace.
  void by_reading(cudaStream_t stream) const;
  // Leaves dirty lines, whose write-back is charged to the next kernel. Kept to measure that.
  void by_writing(cudaStream_t stream) const;

  // Takes back what a kernel has asked L2 to keep, and the room set aside for it. Reading does
  // not evict such lines. The stream must be idle.
  void end_persistence(cudaStream_t stream) const;

 private:
  std::size_t bytes_;
  Memory buffer_;
  std::optional<std::size_t> set_aside_;  // as CUDA started; none if the card cannot keep lines
};

}  // namespace lab
