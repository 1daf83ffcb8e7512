#include "harness/deadline.cuh"
#include "harness/timing/blocking_kernel.hpp"

namespace lab {
namespace {

__global__ void reduction_lab_blocking(unsigned microseconds) {
  const Deadline deadline(std::uint64_t{microseconds} * 1000);
  while (!deadline.passed()) {
  }
}

}  // namespace

void block_stream(cudaStream_t stream, unsigned microseconds) {
  reduction_lab_blocking<<<1, 1, 0, stream>>>(microseconds);
  check(cudaGetLastError());
}

}  // namespace lab
