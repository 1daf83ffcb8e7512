// A share's kernels run on as many SMs as it says it was granted.
#include <algorithm>

#include "gpu.hpp"
#include "harness/deadline.cuh"
#include "harness/kernel.hpp"
#include "harness/timing/sm_partition.hpp"

namespace lab {
namespace {

using Seen = std::array<unsigned char, 1024>;

__global__ void mark_own_sm(unsigned char* seen) {
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  seen[sm] = 1;
  for (const Deadline deadline(10'000); !deadline.passed();) {
  }
}

int sms_used(cudaStream_t stream) {
  const Memory marks = allocate(sizeof(Seen));
  check(cudaMemsetAsync(marks.get(), 0, sizeof(Seen), stream));
  mark_own_sm<<<4096, 1024, 0, stream>>>(static_cast<unsigned char*>(marks.get()));
  check(cudaStreamSynchronize(stream));
  const auto seen = read_back<Seen>(marks.get());
  return std::count(seen.begin(), seen.end(), 1);
}

using Shares = GpuTest;

TEST_F(Shares, HaveTheSmsGranted) {
  const int all = device_attribute(cudaDevAttrMultiProcessorCount);
  EXPECT_EQ(sms_used(nullptr), all);
  for (const int asked : {2, 13, 16, 30, 80, all}) {
    if (asked > all) continue;
    const SmPartition& share = partition_of(asked);
    EXPECT_GE(share.sms, asked);
    EXPECT_LT(share.sms, asked + 8);
    EXPECT_EQ(sms_used(share.stream), share.sms);
  }
  EXPECT_THROW(partition_of(all + 1), Refusal);
}

}  // namespace
}  // namespace lab
