// Part of a card: a green context, and a stream whose kernels run on its SMs only.
#pragma once

#include "harness/cuda.hpp"

namespace lab {

struct SmPartition {
  cudaStream_t stream = nullptr;  // unlike the others, it does not wait for the default stream
  unsigned sms = 0;               // as granted, which is rounded up to what the card can split
};

// One for each size, kept until the process ends. A Refusal says why there is none.
const SmPartition& partition_of(unsigned sms);

}  // namespace lab
