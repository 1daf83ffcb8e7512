// The edge cases that every kernel module must meet, with the right answer or a refusal.
#include <cmath>
#include <filesystem>
#include <limits>

#include "gpu.hpp"
#include "harness/driver/registry.hpp"
#include "harness/verify/checker.hpp"
#include "harness/verify/guards.hpp"

namespace lab {
namespace {

constexpr std::size_t kMaxElements = (std::size_t{1} << 21) + 8;
constexpr std::size_t kWorkspaceBytes = std::size_t{16} << 20;

std::string path_of(const std::string& name) { return MODULE_FOLDER "/" + name + ".so"; }

// The probes misbehave on purpose; the early_return study runs them.
std::vector<std::string> module_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(MODULE_FOLDER)) {
    const std::string name = file.path().stem();
    if (file.is_symlink() && name.rfind("probe_", 0) != 0) names.push_back(name);
  }
  return names;
}

Case case_of(Dtype dtype, std::size_t n, std::optional<unsigned> block = {}) {
  Case made;
  made.problem.dtype = dtype;
  made.problem.n = n;
  made.problem.block = block;
  return made;
}

Buffers small_buffers(std::uint64_t seed = 1) {
  return {kMaxElements * 4, kWorkspaceBytes, Placement::guarded, seed};
}

class Kernel : public GpuTest, public testing::WithParamInterface<std::string> {
 protected:
  std::optional<Plan> plan_for(const Case& planned) {
    try {
      return make_plan(path_of(GetParam()), planned.problem);
    } catch (const Refusal& refusal) {
      refusal_ = refusal.what();
      return std::nullopt;
    }
  }

  std::vector<Dtype> dtypes() {
    std::vector<Dtype> taken;
    for (const Dtype dtype : {Dtype::f32, Dtype::i32, Dtype::u8}) {
      if (plan_for(case_of(dtype, 1000))) taken.push_back(dtype);
    }
    return taken;
  }

  // False if the kernel refused.
  bool expect_right(const Case& planned, Buffers& buffers) {
    const std::optional<Plan> plan = plan_for(planned);
    if (!plan) return false;
    Fixture fixture(planned, *plan, buffers, 5);
    const Finding finding = check_thoroughly(fixture);
    EXPECT_TRUE(finding.ok()) << name_of(planned.problem.dtype) << " n=" << planned.problem.n
                              << " block=" << planned.problem.block.value_or(0) << ": "
                              << finding.detail;
    return true;
  }

  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && dtypes().empty()) GTEST_SKIP() << refusal_;
  }

  [[nodiscard]] const std::string& refusal() const { return refusal_; }

 private:
  std::string refusal_;
};

TEST_P(Kernel, IsRightAtEveryBoundaryAndTail) {
  Buffers buffers = small_buffers();
  std::vector<std::size_t> sizes = boundary_sizes(std::size_t{1} << 21);
  for (std::size_t n = 37; n < kMaxElements; n += n / 2) sizes.push_back(n);
  for (const Dtype dtype : dtypes()) {
    for (const std::size_t n : sizes) EXPECT_TRUE(expect_right(case_of(dtype, n), buffers));
  }
}

TEST_P(Kernel, TakesOrRefusesEveryBlockSize) {
  Buffers buffers = small_buffers();
  for (const unsigned block : {0, 1, 17, 32, 33, 48, 64, 96, 128, 512, 1024, 2048}) {
    for (const std::size_t n : {std::size_t{2} * block + 1, std::size_t{70001}}) {
      if (!expect_right(case_of(dtypes()[0], n, block), buffers)) {
        EXPECT_NE(refusal().find("block size"), std::string::npos) << refusal();
      }
    }
  }
}

TEST_P(Kernel, IsRightAtAnUnalignedAddress) {
  Buffers buffers = small_buffers();
  for (const std::size_t offset : {1, 2, 3}) {
    for (const std::size_t n : {1, 6, 4099, 1000003}) {
      Case planned = case_of(dtypes()[0], n);
      planned.problem.offset = offset;
      EXPECT_TRUE(expect_right(planned, buffers));
    }
  }
}

TEST_P(Kernel, TakesOrRefusesSizesPast32Bits) {
  for (const int power : {31, 32}) {
    const Case planned = case_of(dtypes()[0], (std::size_t{1} << power) + 3);
    const std::optional<Plan> plan = plan_for(planned);
    if (!plan) {
      EXPECT_NE(refusal().find("2^3"), std::string::npos) << refusal();
    } else if (!plan->verify && has_free_memory(planned.input_bytes())) {
      Buffers buffers(planned.input_bytes(), plan->workspace_bytes, Placement::guarded, 1);
      expect_right(planned, buffers);
    }
  }
}

TEST_P(Kernel, SharesNothingBetweenStreamsAndLeavesNothingStaleAfterAGraph) {
  const Dtype dtype = dtypes()[0];
  std::array<Buffers, 2> buffers = {small_buffers(1), small_buffers(2)};
  bool first_use = true;
  for (const std::size_t n : {2000003, 70001, 1500000}) {
    const std::optional<Plan> plan = plan_for(case_of(dtype, n));
    if (!plan || plan->synchronises || plan->verify) GTEST_SKIP() << "not a stream's reduction";
    std::array<Call, 2> calls;
    std::array<Reference, 2> references;
    std::array<ExecutableGraph, 2> graphs;
    for (int replay = 0; replay < 3; ++replay) {
      for (std::size_t side = 0; side < 2; ++side) {
        Call& call = calls.at(side);
        call = buffers.at(side).load({Pattern::signs, dtype, n, 10 * side + replay}, 0);
        references.at(side) = compute_reference(call.input, Op::sum, dtype, n, call.stream);
        if (first_use) check(cudaMemsetAsync(call.workspace, 0, kWorkspaceBytes, call.stream));
        if (replay == 0)
          graphs.at(side) = instantiate(capture(call.stream, [&] { plan->run(call); }));
      }
      first_use = false;
      for (std::size_t side = 0; side < 2; ++side) {
        check(cudaGraphLaunch(graphs.at(side).get(), calls.at(side).stream));
      }
      for (std::size_t side = 0; side < 2; ++side) {
        const auto bits = read_back<std::uint64_t>(calls.at(side).output);
        const Finding finding = judge(plan->result.value_or(dtype), bits, references.at(side), 0);
        EXPECT_TRUE(finding.ok()) << "n=" << n << ": " << finding.detail;
      }
    }
  }
}

TEST_P(Kernel, FollowsIeeeArithmetic) {
  constexpr std::size_t kN = 300001;
  const std::optional<Plan> plan = plan_for(case_of(Dtype::f32, kN));
  if (!plan || plan->verify) GTEST_SKIP() << "not a float reduction";
  if (GetParam().rfind("cub_gpu_to_gpu", 0) == 0) {
    GTEST_SKIP() << "in CUB 3.5.0 it gives NaN for an infinity, and not 0 for zeros";
  }
  Buffers buffers = small_buffers();
  const auto sum = [&](float everywhere, float first, float last) {
    const Call call = buffers.load({Pattern::zeros, Dtype::f32, kN, 0}, 0);
    std::vector<float> values(kN, everywhere);
    values[17] = first;
    values.back() = last;
    check(cudaMemset(call.workspace, 0, kWorkspaceBytes));
    upload(call.input, values);
    plan->run(call);
    if (plan->deliver) plan->deliver(call);
    return read_back<float>(call.output);
  };
  EXPECT_EQ(sum(1, INFINITY, 1), INFINITY);
  EXPECT_EQ(sum(1, 1, -INFINITY), -INFINITY);
  EXPECT_TRUE(std::isnan(sum(1, INFINITY, -INFINITY)));
  EXPECT_TRUE(std::isnan(sum(1, 1, NAN)));

  const std::string& name = GetParam();
  const float tiny = std::numeric_limits<float>::denorm_min();
  if (name.rfind("cub_atomic", 0) != 0) {  // the hardware's float atomic flushes denormals
    EXPECT_EQ(sum(tiny, tiny, tiny), kN * tiny);
  }
  // These add the input to a positive zero, which IEEE says gives a positive zero.
  const bool from_zero = name.rfind("cub", 0) == 0 || name == "thrust" || name == "atomic_finish";
  const float zero = sum(-0.0F, -0.0F, -0.0F);
  EXPECT_EQ(zero, 0);
  EXPECT_TRUE(from_zero || std::signbit(zero));
}

INSTANTIATE_TEST_SUITE_P(Every, Kernel, testing::ValuesIn(module_names()), [](const auto& named) {
  std::string name = named.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

using Harness = GpuTest;

TEST_F(Harness, RejectsKernelsThatAreWrongOnPurpose) {
  Buffers buffers = small_buffers();
  const Case planned = case_of(Dtype::f32, 2000000);
  const auto check_with = [&](const Plan& plan) {
    Fixture fixture(planned, plan, buffers, 1);
    return check_thoroughly(fixture);
  };
  const auto summing = [](std::size_t n) {
    return make_plan(path_of("reduce2"), case_of(Dtype::f32, n).problem);
  };
  EXPECT_TRUE(check_with(summing(2000000)).ok());
  EXPECT_EQ(check_with(summing(1999999)).status, "wrong");  // drops an element
  EXPECT_EQ(check_with(summing(2000001)).status, "wrong");  // reads past the end
  Plan silent = summing(2000000);
  silent.run = [](const Call& call) { check(cudaMemsetAsync(call.workspace, 0, 4, call.stream)); };
  EXPECT_EQ(check_with(silent).status, "wrong");
}

TEST_F(Harness, ReproducesTheSamplesKnownSums) {
  Buffers buffers(std::size_t{4} << 25, kWorkspaceBytes, Placement::guarded, 1);
  const auto sum = [&](Dtype dtype, int power) {
    Case planned = case_of(dtype, std::size_t{1} << power);
    planned.pattern = Pattern::samples;
    Fixture fixture(planned, make_plan(path_of("tuned"), planned.problem), buffers, 1);
    EXPECT_TRUE(check_thoroughly(fixture).ok());
    return static_cast<double>(decode(fixture.result_type(), fixture.result_bits()));
  };
  EXPECT_EQ(sum(Dtype::i32, 20), 133784454);
  EXPECT_EQ(sum(Dtype::i32, 24), 2139353471);
  EXPECT_EQ(sum(Dtype::i32, 25), 4278649404);
  EXPECT_NEAR(sum(Dtype::f32, 25), 1.992401361465, 1e-12);
}

TEST_F(Harness, RefusesACooperativeGridThatCannotBeResident) {
  Case planned = case_of(Dtype::f32, std::size_t{1} << 30);
  planned.problem.grid = 1 << 20;
  EXPECT_THROW(make_plan(path_of("grid_sync"), planned.problem), Refusal);
}

}  // namespace
}  // namespace lab
