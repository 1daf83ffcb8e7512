#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "harness/dispatch.cuh"
#include "harness/inputs.hpp"

namespace lab {
namespace {

// SplitMix64's output function (Steele, Lea and Flood, 2014), as a counter-based generator.
__device__ std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed * 0xd1342543de82ef95 + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

template <typename Real>
__device__ Real uniform(std::uint64_t bits) {
  constexpr int digits = sizeof(Real) == 4 ? 24 : 53;
  return Real((bits >> (64 - digits)) + 1) / Real(std::uint64_t{1} << digits);
}

template <typename T>
__device__ T element(const Contents& contents, std::size_t index, const std::uint8_t* samples) {
  constexpr bool integer = std::is_integral_v<T>;
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  const auto make = [](int whole, Real real) { return integer ? T(whole) : T(real); };
  const std::uint64_t bits = random_bits(contents.seed, index);
  const std::size_t n = contents.n;
  switch (contents.pattern) {
    case Pattern::signs:
      return bits & 1 ? make(1, 1) : make(-1, -1);
    case Pattern::needle: {
      // The ends are where reductions go wrong, so two seeds in three put the needles there.
      const std::size_t places[] = {0, n - 1, random_bits(contents.seed, n) % n};
      if (index == places[contents.seed % 3]) return make(1, -3);
      if (index == places[(contents.seed + 1) % 3]) return make(120, 3);
      return make(10 + bits % 100, uniform<Real>(bits) - Real(0.5));
    }
    case Pattern::samples:
      return make(samples[index], Real(samples[index]) / Real(0x7fffffff));
    case Pattern::zeros:
      return make(0, 0);
    case Pattern::constant:
      return make(1, 1);
    case Pattern::wide:
      return make(1 << bits % 7, exp10(12 * uniform<Real>(bits) - 8));
    case Pattern::cancelling: {
      // A prime multiplier shuffles the partners, so no tree meets them pair by pair.
      const std::size_t half = (n + 1) / 2;
      if (index < half) return make(1 + bits % 100, uniform<Real>(bits));
      const std::uint64_t partner = random_bits(contents.seed, (index - half) * 2654435761 % half);
      return make(-int(partner % 100), -uniform<Real>(partner) * Real(1 - 1.0 / 4096));
    }
    default:
      if constexpr (integer) return T(bits) == 0 ? T(1) : T(bits);
      return T(uniform<Real>(bits));
  }
}

template <typename T>
__global__ void fill_input(T* input, Contents contents, const std::uint8_t* samples) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < contents.n; i += threads) {
    input[i] = element<T>(contents, i, samples);
  }
}

// Made once on the host, since the generator is serial.
const std::uint8_t* device_sample_bytes(std::size_t n) {
  static Memory memory;
  static std::size_t held = 0;
  if (n > held) {
    memory = allocate(n);
    check(cudaMemcpy(memory.get(), sample_bytes(n).data(), n, cudaMemcpyHostToDevice));
    held = n;
  }
  return static_cast<const std::uint8_t*>(memory.get());
}

}  // namespace

void fill(void* input, const Contents& contents, cudaStream_t stream) {
  if (contents.n == 0) return;
  const auto* samples =
      contents.pattern == Pattern::samples ? device_sample_bytes(contents.n) : nullptr;
  const auto blocks =
      static_cast<unsigned>(std::min<std::size_t>(divide_up(contents.n, 256), 8192));
  AllTypes::dispatch(contents.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    fill_input<<<blocks, 256, 0, stream>>>(static_cast<T*>(input), contents, samples);
  });
  check(cudaGetLastError());
}

}  // namespace lab
