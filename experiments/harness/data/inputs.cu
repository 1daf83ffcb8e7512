#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "harness/data/exact_scale.hpp"
#include "harness/data/inputs.hpp"
#include "harness/dispatch.cuh"
#include "harness/verify/lowest.cuh"

namespace lab {
namespace {

constexpr unsigned kChangedPlaces = 16;

template <typename T>
__device__ std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof(T));
  return bits;
}

// SplitMix64's output function (Steele, Lea and Flood, 2014), as a counter-based generator.
__host__ __device__ std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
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

// All that the device needs to make any element.
struct Recipe : Contents {
  ExactScale scale;
  const std::uint8_t* samples;
  std::size_t least_at;  // for Pattern::needle, the indices of the minimum and the maximum
  std::size_t greatest_at;
};

template <typename T>
using RealFor = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename T>
__device__ T exact_element(const Recipe& recipe, std::uint64_t bits) {
  const ExactScale& scale = recipe.scale;
  if (((bits >> 1) & (scale.one_in - 1)) != 0) return T(0.0F);
  const bool negative =
      recipe.pattern == Pattern::negative || (recipe.pattern != Pattern::positive && (bits & 1));
  const std::uint64_t units = 1 + (bits >> 1 >> (63 - scale.bits));
  const RealFor<T> size = RealFor<T>(units) * RealFor<T>(scale.unit);
  return T(negative ? -size : size);
}

// Near the top or the bottom of the range, past any large constant that is used as an identity.
template <typename T>
__device__ T outermost_element(bool top, std::uint64_t bits) {
  if constexpr (std::is_integral_v<T>) {
    constexpr int kBits = 8 * sizeof(T);
    const std::uint64_t lowest = std::is_signed_v<T> ? std::uint64_t{1} << (kBits - 1) : 0;
    const std::uint64_t near_lowest = lowest + (bits >> (67 - kBits));
    return T(top ? ~near_lowest : near_lowest);
  } else {
    constexpr double kPower = std::is_same_v<T, double>   ? 0x1p1000
                              : std::is_same_v<T, __half> ? 0x1p14
                                                          : 0x1p126;
    const RealFor<T> size = (1 + uniform<RealFor<T>>(bits)) * RealFor<T>(kPower);
    return T(top ? size : -size);
  }
}

template <typename T>
__device__ T element(const Recipe& contents, std::size_t index) {
  constexpr bool integer = std::is_integral_v<T>;
  using Real = RealFor<T>;
  const std::uint8_t* samples = contents.samples;
  const auto make = [](int whole, Real real) { return integer ? T(whole) : T(real); };
  const std::uint64_t bits = random_bits(contents.seed, index);
  const std::size_t n = contents.n;
  switch (contents.pattern) {
    case Pattern::signs:
      return bits & 1 ? make(1, 1) : make(-1, -1);
    case Pattern::needle:
    case Pattern::nans: {
      if (index == contents.least_at) return make(5, -3);
      if (index == contents.greatest_at) return make(120, 3);
      const bool nan = contents.pattern == Pattern::nans && (index == 0 || bits % 8 == 0);
      return make(10 + unsigned(bits) % 100, nan ? Real(NAN) : uniform<Real>(bits) - Real(0.5));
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
    case Pattern::ties: {
      // Dense ties meet within a thread or a warp, and sparse ones between blocks.
      const std::uint64_t choices = contents.seed % 2 == 0 ? 4 : max(contents.terms / 8, 4UL);
      const std::uint64_t draw = __umul64hi(bits, choices);
      return draw == 0 ? make(3, 3) : draw == 1 ? make(1, -3) : make(2, 2);
    }
    case Pattern::positive:
    case Pattern::negative:
      if (integer || contents.op != Op::sum) {
        return outermost_element<T>(contents.pattern == Pattern::positive, bits);
      }
      [[fallthrough]];
    case Pattern::exact:
    case Pattern::huge:
    case Pattern::tiny:
      if constexpr (!integer) return exact_element<T>(contents, bits);
      [[fallthrough]];
    default:
      if constexpr (integer) return T(bits) == 0 ? T(1) : T(bits);
      return T(uniform<Real>(bits));
  }
}

// Given `altered`, it only compares the input with the pattern, and does not write to it.
// A timed input is made again for many samples. To keep that fast, its pattern is a template
// parameter, so the loop does not branch on it.
template <typename T, Pattern... Known>
__global__ void fill_input(T* input, Recipe contents, unsigned long long* altered) {
  ((contents.pattern = Known), ...);
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  std::size_t lowest = ~std::size_t{0};
#pragma unroll(sizeof...(Known) > 0 ? 4 : 1)
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < contents.n; i += threads) {
    const T value = element<T>(contents, i);
    if (altered == nullptr) {
      input[i] = value;
    } else if (bits_of(input[i]) != bits_of(value)) {
      lowest = min(lowest, i);
    }
  }
  if (lowest < contents.n) atomicMin(altered, lowest);
}

template <typename T>
auto fill_kernel(const T* /*input*/, Pattern pattern) {
  if (pattern == Pattern::exact) return fill_input<T, Pattern::exact>;
  if (pattern == Pattern::needle) return fill_input<T, Pattern::needle>;
  return pattern == Pattern::random ? fill_input<T, Pattern::random> : fill_input<T>;
}

// Each change gives another answer, so that no earlier answer is right for it.
template <typename T>
__device__ T changed_element(const Recipe& contents, std::size_t index) {
  const int change = contents.change;
  const std::uint64_t bits = random_bits(~contents.seed + change, index);
  if constexpr (std::is_integral_v<T>) {
    if (contents.op == Op::sum) return T(bits);
    return T(contents.op == Op::max ? 120 + change : 4 - change);
  } else {
    if (contents.op != Op::sum)
      return T((contents.op == Op::max ? 4096.0F : -4096.0F) * (4 + change));
    if (contents.pattern == Pattern::signs) return T(1.0F + change);
    if (contents.pattern >= Pattern::exact) return T(RealFor<T>(change * contents.scale.changed));
    const float size = change * fminf(fmaxf(8, contents.n / 256), 8192);
    return T(bits % 8 < 3 ? 0.75F * size : -size);  // no 16 of these add up to zero
  }
}

// A thread for each place, which it draws from its own part of the first array.
template <typename T>
__global__ void change_input(T* input, int held, Recipe contents) {
  const std::size_t n = contents.first_array;
  const auto place = [&](int change) {
    const std::uint64_t bits = random_bits(contents.seed + change, n + threadIdx.x);
    return n * threadIdx.x / blockDim.x + bits % max(n / blockDim.x, 1UL);
  };
  if (held != 0) input[place(held)] = element<T>(contents, place(held));
  __syncthreads();
  if (const std::size_t index = place(contents.change); contents.change != 0) {
    input[index] = changed_element<T>(contents, index);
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

// Calls `launch` with the input as its own type, and the recipe.
template <typename Launch>
void on_elements(void* input, const Contents& contents, Launch launch) {
  if (contents.n == 0) return;
  const auto* samples =
      contents.pattern == Pattern::samples ? device_sample_bytes(contents.n) : nullptr;
  // The ends are where reductions go wrong, so two seeds in three put the needles there.
  const std::size_t n = contents.n;
  const std::size_t places[] = {0, n - 1, random_bits(contents.seed, n) % n};
  const Recipe recipe{contents, exact_scale(contents), samples, places[contents.seed % 3],
                      places[(contents.seed + 1) % 3]};
  AllTypes::dispatch(contents.dtype, [&](auto type) {
    launch(static_cast<typename decltype(type)::type*>(input), recipe);
  });
  check(cudaGetLastError());
}

void fill_or_compare(void* input, const Contents& contents, cudaStream_t stream,
                     unsigned long long* altered) {
  const auto blocks =
      static_cast<unsigned>(std::min<std::size_t>(divide_up(contents.n, 256), 8192));
  on_elements(input, contents, [&](auto* elements, const Recipe& recipe) {
    const auto kernel = fill_kernel(elements, recipe.pattern);
    kernel<<<blocks, 256, 0, stream>>>(elements, recipe, altered);
  });
}

}  // namespace

void prepare_input(Pattern pattern, std::size_t n) {
  if (pattern == Pattern::samples) device_sample_bytes(n);
}

void fill(void* input, const Contents& contents, cudaStream_t stream) {
  fill_or_compare(input, contents, stream, nullptr);
  change_values(input, 0, contents, stream);
}

void change_values(void* input, int held, const Contents& contents, cudaStream_t stream) {
  if (held == contents.change || contents.first_array == 0) return;
  // An extreme gets one place. With several, a kernel could find it in any part of the input.
  const unsigned places = contents.op == Op::sum ? kChangedPlaces : 1;
  on_elements(input, contents, [&](auto* elements, const Recipe& recipe) {
    change_input<<<1, places, 0, stream>>>(elements, held, recipe);
  });
}

std::optional<std::size_t> first_altered(void* input, const Contents& contents,
                                         cudaStream_t stream) {
  return lowest_index(stream, [&](unsigned long long* altered) {
    fill_or_compare(input, contents, stream, altered);
  });
}

}  // namespace lab
