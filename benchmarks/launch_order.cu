// Shows why two harnesses can differ on one short, cold call of CUB.
//
//   nvcc -O3 -std=c++17 -arch=native -Iexperiments benchmarks/launch_order.cu \
//       experiments/harness/timing/blocking_kernel.cu -o build/launch_order && build/launch_order
//
// Each sample makes four launches: a memset that evicts L2, a blocking kernel, and CUB's two. One
// empty kernel between two columns therefore moves CUB to the next place in a cycle of four.
#include <algorithm>
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <vector>

#include "harness/timing/blocking_kernel.hpp"

namespace {

using lab::check;

constexpr int kElements = 1 << 16;
constexpr int kSamples = 101;

__global__ void empty() {}

class ColdSum {
 public:
  ColdSum() { check(cudaMemset(input_.get(), 0x3c, kElements * sizeof(float))); }

  void print_row(const char* label, bool reset_l2 = false) {
    std::printf("%-24s", label);
    for (int place = 0; place < 4; ++place) {
      std::vector<float> times(kSamples);
      std::generate(times.begin(), times.end(), [&] {
        if (reset_l2) check(cudaCtxResetPersistingL2Cache());
        return microseconds();
      });
      std::sort(times.begin(), times.end());
      std::printf(" %6.2f", times[kSamples / 2]);
      empty<<<1, 1, 0, stream_.get()>>>();
    }
    std::puts("");
  }

 private:
  float microseconds() {
    cudaStream_t stream = stream_.get();
    std::size_t bytes = kStorageBytes;
    check(cudaMemsetAsync(flush_.get(), 0, l2_bytes_, stream));
    lab::block_stream(stream, 100);
    check(cudaEventRecord(start_.get(), stream));
    check(cub::DeviceReduce::Sum(storage_.get(), bytes, static_cast<float*>(input_.get()),
                                 static_cast<float*>(output_.get()), kElements, stream));
    check(cudaEventRecord(stop_.get(), stream));
    check(cudaEventSynchronize(stop_.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return 1000 * milliseconds;
  }

  static constexpr std::size_t kStorageBytes = 1 << 20;
  std::size_t l2_bytes_ = lab::device_attribute(cudaDevAttrL2CacheSize);
  lab::Memory input_ = lab::allocate(kElements * sizeof(float));
  lab::Memory output_ = lab::allocate(sizeof(float));
  lab::Memory storage_ = lab::allocate(kStorageBytes);
  lab::Memory flush_ = lab::allocate(l2_bytes_);
  lab::Stream stream_ = lab::make_stream();
  lab::Event start_ = lab::make_event();
  lab::Event stop_ = lab::make_event();
};

}  // namespace

int main() {
  ColdSum sum;
  std::puts("Median microseconds of CUB's sum of 2^16 floats, at each of the four places:");
  for (int repeat = 0; repeat < 3; ++repeat) sum.print_row("plain loop");
  // Our harness makes this call before each sample, and NVBench does not.
  for (int repeat = 0; repeat < 3; ++repeat) sum.print_row("resetting persisting L2", true);
  for (int repeat = 0; repeat < 3; ++repeat) sum.print_row("plain loop again");
}
