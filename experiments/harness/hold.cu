#include "harness/deadline.cuh"
#include "harness/hold.hpp"

namespace lab {
namespace {

__global__ void reduction_lab_hold(unsigned microseconds) {
  const Deadline deadline(std::uint64_t{microseconds} * 1000);
  while (!deadline.passed()) {
  }
}

}  // namespace

void hold_stream(cudaStream_t stream, unsigned microseconds) {
  reduction_lab_hold<<<1, 1, 0, stream>>>(microseconds);
  check(cudaGetLastError());
}

}  // namespace lab
