// Built with --use_fast_math and PyTorch's flags, and linked with an object for an older card.
#include <reduction_lab/segmented_reduce.cuh>

#include "library.cuh"

cudaError_t sum_for_an_older_card(void* workspace, std::size_t bytes, const float* input,
                                  float* output, std::size_t n, cudaStream_t stream);

namespace {

using EveryBuild = GpuTest;

TEST_F(EveryBuild, GetsItsOwnKernelsInOneProgram) {
  for (const std::size_t n : {20000, 100000}) {
    Array<float> array(std::vector<float>(n, 1));
    EXPECT_EQ(array.sum(), n);
    EXPECT_EQ(array.call<float>(sum_for_an_older_card), n);
    EXPECT_EQ(array.sum(), n);
  }
}

TEST_F(EveryBuild, KeepsDenormals) {
  for (const std::size_t n : {64, 20000, 700001}) {
    std::vector<float> values(n, from_bits<float>(1));
    values[n / 2] = from_bits<float>(2);
    Array<float> array(values);
    const Array<float> ones(std::vector<float>(n, 1));
    const lab::Memory index = lab::allocate(8);
    EXPECT_EQ(bits_of(array.sum()), n + 1);
    EXPECT_EQ(bits_of(array.call<float>(DeviceReduce::ExactSum<float>)), n + 1);
    EXPECT_EQ(
        bits_of(array.call<float>([&](void* workspace, auto bytes, auto* input, auto... rest) {
          return DeviceReduce::Dot(workspace, bytes, input, ones.data(), rest...);
        })),
        n + 1);
    EXPECT_EQ(bits_of(array.call<float>(
                  [&](void* workspace, auto bytes, auto* input, auto* output, auto...) {
                    return reduction_lab::DeviceSegmentedReduce::Sum(workspace, bytes, input,
                                                                     output, 1, n);
                  })),
              n + 1);
    EXPECT_EQ(bits_of(array.call<float>(
                  [&](void* workspace, auto bytes, auto* input, auto* output, auto...) {
                    return DeviceReduce::ArgMax(workspace, bytes, input, output,
                                                static_cast<long long*>(index.get()), n);
                  })),
              2);
  }
}

TEST_F(EveryBuild, TakesTheHalfTypesWithoutTheirOperators) {
  std::mt19937_64 random(53);
  const auto halves = draw<__half>(50001, random);
  EXPECT_EQ(Array<__half>(halves).sum(), host_sum(halves));
  EXPECT_EQ(exact(Array<__nv_bfloat16>(draw<__nv_bfloat16>(50001, random)).max()), 50);
}

}  // namespace
