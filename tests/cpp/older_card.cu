// For flags_test: the same call, built for a card without clusters.
#include <reduction_lab/reduce.cuh>

cudaError_t sum_for_an_older_card(void* workspace, std::size_t bytes, const float* input,
                                  float* output, std::size_t n, cudaStream_t stream) {
  return reduction_lab::DeviceReduce::Sum(workspace, bytes, input, output, n, stream);
}
