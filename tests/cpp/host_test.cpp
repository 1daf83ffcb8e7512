// The checker, the samples' input and the library's shapes: all that needs no GPU.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <reduction_lab/detail/tuning/columns.hpp>
#include <reduction_lab/detail/tuning/shape.hpp>

#include "harness/data/exact_scale.hpp"
#include "harness/data/inputs.hpp"
#include "harness/verify/checker.hpp"

namespace lab {
namespace {

std::uint64_t bits_of(float value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(value));
  return bits;
}

TEST(Checker, IntegersMatchExactly) {
  EXPECT_TRUE(judge(Dtype::i64, 1000, {1000}, 20).ok());
  EXPECT_EQ(judge(Dtype::i64, 999, {1000}, 20).detail, "expected 1000, got 999");
  EXPECT_FALSE(judge(Dtype::u64, ~0ULL, {~0ULL - 1}, 20).ok());
}

TEST(Checker, ANarrowSumWrapsAndAWideOneMustNot) {
  const Reference reference{(1ULL << 32) + 5};
  EXPECT_TRUE(judge(Dtype::i32, 5, reference, 0).ok());
  EXPECT_FALSE(judge(Dtype::i64, 5, reference, 0).ok());
}

TEST(Checker, AcceptsRoundingAndRejectsADroppedBlock) {
  constexpr std::size_t kN = std::size_t{1} << 25;
  constexpr float kSum = static_cast<float>(kN) / 2;
  const Reference reference{0, kSum, kSum};
  for (const std::size_t blocks : {kN / 128, kN / 1024, std::size_t{64}}) {
    const std::size_t depth = summation_depth(kN, blocks * 128, 0);
    const float one_block = kSum / static_cast<float>(blocks);
    EXPECT_TRUE(judge(Dtype::f32, bits_of(kSum + 8), reference, depth).ok());
    EXPECT_FALSE(judge(Dtype::f32, bits_of(kSum - one_block), reference, depth).ok()) << blocks;
  }
}

TEST(Checker, SignsShowOneDroppedElement) {
  const Reference reference{0, -4242, 1 << 25};
  EXPECT_TRUE(judge(Dtype::f32, bits_of(-4242), reference, 0).ok());
  EXPECT_FALSE(judge(Dtype::f32, bits_of(-4241), reference, 0).ok());
}

TEST(Checker, NanAndInfinityPassOnlyWhereTheyAreRight) {
  EXPECT_FALSE(judge(Dtype::f32, bits_of(NAN), {0, 1, 1}, 100).ok());
  EXPECT_FALSE(judge(Dtype::f32, bits_of(1), {0, NAN, NAN}, 100).ok());
  EXPECT_FALSE(judge(Dtype::f32, bits_of(1), {0, INFINITY, INFINITY}, 100).ok());
  EXPECT_TRUE(judge(Dtype::f32, bits_of(INFINITY), {0, INFINITY, INFINITY}, 100).ok());
  EXPECT_TRUE(judge(Dtype::f32, bits_of(NAN), {0, NAN, NAN}, 100).ok());
}

TEST(Checker, AFinishedSumMayBeRoundedToHalfOnlyWhereThatIsAllowed) {
  const Reference reference{0, 2049, 2049};
  EXPECT_FALSE(judge(Dtype::f32, bits_of(2048), reference, 0).ok());
  EXPECT_TRUE(judge(Dtype::f32, bits_of(2048), reference, 0, Dtype::f16).ok());
  EXPECT_TRUE(judge(Dtype::f32, bits_of(2049), reference, 0, Dtype::f16).ok());
  EXPECT_FALSE(judge(Dtype::f32, bits_of(2050), reference, 0, Dtype::f16).ok());
}

TEST(ExactInput, LeavesEveryPartialSumRoomInAFloat) {
  constexpr double kRoom = 1 << 24;
  for (const Dtype dtype : {Dtype::f32, Dtype::f16, Dtype::bf16}) {
    for (const int factors : {1, 2}) {
      for (std::size_t n = 1; n < std::size_t{1} << 34; n += n / 2 + 1) {
        Contents contents{Pattern::exact, dtype, factors * n, 1, 0, Op::sum, n, n};
        const ExactScale mixed = exact_scale(contents);
        const double deviation = std::sqrt(n) * std::ldexp(1, factors * mixed.bits);
        const double changes =
            16 * kChanges * mixed.changed / mixed.unit * std::ldexp(1, (factors - 1) * mixed.bits);
        ASSERT_LT(7 * deviation + changes, kRoom) << n;

        contents.pattern = Pattern::positive;
        const ExactScale positive = exact_scale(contents);
        const double terms = static_cast<double>(n) / static_cast<double>(positive.one_in);
        ASSERT_LE(terms * std::ldexp(1, factors * positive.bits), kRoom) << n;
      }
    }
  }
}

TEST(ExactInput, NeedsMoreDigitsThanANarrowerTypeHas) {
  EXPECT_GT(exact_scale({Pattern::exact, Dtype::f32, 4099, 1}).bits, 11);
  EXPECT_GT(exact_scale({Pattern::exact, Dtype::f64, 1 << 30, 1}).bits, 24);
}

TEST(SampleInput, HasTheKnownSums) {
  const std::vector<std::uint8_t> bytes = sample_bytes(std::size_t{1} << 25);
  const auto sum = [&](int power) {
    return std::accumulate(bytes.begin(), bytes.begin() + (1 << power), std::uint64_t{0});
  };
  EXPECT_EQ(sum(20), 133784454U);
  EXPECT_EQ(sum(24), 2139353471U);
  EXPECT_EQ(sum(25), 4278649404U);
  EXPECT_NEAR(static_cast<double>(sum(25)) / 2147483648.0, 1.992401389405, 1e-9);
}

TEST(Shapes, CoverTheInputWithinTheLimits) {
  namespace library = reduction_lab::detail;
  std::mt19937_64 random(7);
  for (int fixture = 0; fixture < 20000; ++fixture) {
    const std::size_t bytes = random() % (std::size_t{2} << random() % 47);
    for (const int architecture : {62, 75, 90, 120}) {
      const auto shape = library::shape_for(library::tuning_for(architecture, bytes), bytes);
      ASSERT_GE(std::size_t{shape.blocks} * shape.block_vectors * 16, bytes);
      ASSERT_LE(shape.blocks, library::kMaxBlocks);
      ASSERT_LE(shape.blocks, shape.threads * shape.threads);
      ASSERT_TRUE(!shape.cluster || architecture >= 90);
    }
  }
}

TEST(Shapes, OfColumnsFitTheKernelAndTheWorkspace) {
  namespace library = reduction_lab::detail;
  std::mt19937_64 random(7);
  const auto at_least = [&](std::uint64_t least, unsigned bits) {
    return least + random() % (std::uint64_t{1} << random() % bits);
  };
  for (int fixture = 0; fixture < 20000; ++fixture) {
    const library::ColumnWork work{at_least(1, 16),    at_least(16, 31),   at_least(32, 24),
                                   1U << random() % 5, 1U << random() % 5, random() % 2 == 0,
                                   random() % 2 == 0};
    const auto [across, lanes, splits] = library::column_shape(work);
    const unsigned results = across * work.width;
    ASSERT_LE(across, library::kWarp);
    ASSERT_GE(results, library::kWarp);
    ASSERT_LE(results, across * lanes);
    ASSERT_LE(across * lanes, library::kMaxColumnThreads);
    const std::uint64_t tiles = work.matrices * library::divide_up(work.columns, results);
    ASSERT_TRUE(splits == 1 || tiles * (splits * results * work.words + 1) <= library::kMaxBlocks);
  }
}

TEST(Shapes, OfColumnsAreRefusedOnlyIfShortOrMostlyPadding) {
  const auto suits = [](std::uint64_t rows, std::uint64_t columns) {
    return reduction_lab::detail::suits_columns({1, rows, columns, 8, 1, false, false});
  };
  EXPECT_TRUE(suits(16384, 4096));
  EXPECT_TRUE(suits(16, 4096));
  EXPECT_FALSE(suits(15, 4096));
  EXPECT_TRUE(suits(65, 65536));
  EXPECT_FALSE(suits(64, 65536));
  EXPECT_TRUE(suits(16384, 64));
  EXPECT_FALSE(suits(16384, 72));
}

TEST(Shapes, GiveABlockAWholeRoundWhereThereAreSeveralGroups) {
  namespace library = reduction_lab::detail;
  EXPECT_EQ(library::shape_for({512, 32768, false}, 1U << 30).blocks, 16384);
  EXPECT_EQ(library::shape_for({512, 32768, false}, 4U << 20).blocks, 512);
  EXPECT_FALSE(library::is_valid({128, 32768, false}));
}

}  // namespace
}  // namespace lab
