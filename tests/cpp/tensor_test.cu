// DeviceTensorReduce. A check throws at a wrong result.
#include "../tensors/checks.cuh"
#include "gpu.hpp"

namespace tensors {
namespace {

using EveryTensor = GpuTest;
using Large = GpuTest;
using Bf16 = __nv_bfloat16;

class Tensor : public GpuTest, public testing::WithParamInterface<bool> {
 protected:
  template <typename Operation, typename T, typename Output>
  void expect_right() {
    EXPECT_NO_THROW((check_operation<Operation, T, Output>(GetParam())));
  }
};

// Only the first is run under compute-sanitizer, which is slow.
INSTANTIATE_TEST_SUITE_P(Every, Tensor, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Thorough, Tensor, testing::Values(true));

TEST_P(Tensor, HasItsSumAndMean) {
  expect_right<Sum, Bf16, float>();
  expect_right<Sum, std::int8_t, std::int64_t>();
  expect_right<Mean, __half, __half>();
}

TEST_P(Tensor, HasItsVariance) {
  expect_right<VarMean, float, float>();
  expect_right<VarMean, double, double>();
}

TEST_P(Tensor, HasItsNormAndLogSumExp) {
  expect_right<Norm, float, float>();
  expect_right<Norm, double, double>();
  expect_right<LogSumExp, Bf16, float>();
}

TEST_P(Tensor, HasItsExtremes) {
  expect_right<MinMax<Nan::propagate>, Bf16, Bf16>();
  expect_right<AbsMax<Nan::propagate>, float, float>();
  expect_right<ArgMax<Nan::propagate>, Bf16, std::int64_t>();
  expect_right<ArgMin<Nan::skip>, float, std::int64_t>();
}

TEST_P(Tensor, TakesAUsersReducer) {
  expect_right<Checksum, float, std::int64_t>();
  EXPECT_NO_THROW(check_other_layouts());
}

TEST_F(EveryTensor, GivesARowTheSameBitsInAnyBatch) {
  EXPECT_NO_THROW((check_batch_invariance<Sum, Bf16, float>()));
  EXPECT_NO_THROW((check_batch_invariance<VarMean, float, float>()));
  EXPECT_NO_THROW((check_batch_invariance<LogSumExp, Bf16, float>()));
  EXPECT_NO_THROW((check_batch_invariance<SumOfCubes, float, float>()));
}

TEST_F(Large, HasMoreElementsThanThirtyTwoBitsCount) {
  constexpr std::int64_t kRows = (std::int64_t{1} << 28) + 3;
  constexpr std::int64_t kColumns = 32;
  if (!has_free_memory(kRows * kColumns)) GTEST_SKIP() << "too little memory";
  const DeviceArray<std::int8_t> input(kRows * kColumns, 1);
  check(cudaMemset(input.data() + kRows * kColumns - 1, 3, 1));
  const auto last_sum = [&](const reduction_lab::TensorView<std::int8_t>& view,
                            const reduction_lab::Axes& axes, std::size_t count) {
    const DeviceArray<std::int64_t> output(count);
    check(Sum::call(workspace().data(), kWorkspaceBytes, view, output.data(), output.data(), axes));
    return output.read().back();
  };
  const std::int8_t* data = input.data();
  EXPECT_EQ(last_sum({data, {kRows, kColumns}}, {0}, kColumns), kRows + 2);
  EXPECT_EQ(last_sum({data, {kRows, kColumns}}, {0, 1}, 1), kRows * kColumns + 2);
  EXPECT_EQ(last_sum({data, {kRows, 2, 16}}, {0, 2}, 2), kRows * 16 + 2);
  EXPECT_EQ(last_sum({data + 1, {kRows * 16}, {2}}, {0}, 1), kRows * 16 + 2);
}

TEST(Arguments, BadOnesAreAnError) { EXPECT_NO_THROW(check_bad_arguments()); }

}  // namespace
}  // namespace tensors
