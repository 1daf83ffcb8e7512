// How loads use the L2 cache.
#pragma once

#include <reduction_lab/detail/arch/arithmetic.cuh>

namespace reduction_lab::detail {

struct PlainLoad {
  template <typename Unit>
  __device__ Unit operator()(const Unit* address) const {
    return __ldg(address);
  }
  __device__ bool operator()(const bool* address) const {
    return __ldg(reinterpret_cast<const unsigned char*>(address));
  }
  // Early toolkits have no such load before sm_80.
  __device__ __nv_bfloat16 operator()(const __nv_bfloat16* address) const {
    return detail::bit_cast<__nv_bfloat16>(__ldg(reinterpret_cast<const unsigned short*>(address)));
  }
};

// From global or shared memory.
struct GenericLoad {
  template <typename Unit>
  __device__ Unit operator()(const Unit* address) const {
    return *address;
  }
};

__device__ __forceinline__ void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.L2 [%0];" ::"l"(address));
}

// A vector that is marked evict-first passes through the cache without displacing the workspace.
// The others get the default policy, evict-unchanged; evict-normal is much slower on some H200s.
// Before sm_80 there is no such mark.
struct MarkedLoad {
  std::uint64_t policy = 0;

  __device__ explicit MarkedLoad([[maybe_unused]] bool evict_first) {
#if __CUDA_ARCH__ >= 800
    std::uint64_t first;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(first));
    asm("createpolicy.fractional.L2::evict_unchanged.b64 %0;" : "=l"(policy));
    if (evict_first) policy = first;
#endif
  }

  __device__ Vector operator()(const Vector* address) const {
#if __CUDA_ARCH__ >= 800
    Vector vector;
    asm volatile("ld.global.nc.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                 : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
                 : "l"(address), "l"(policy));
    return vector;
#else
    return __ldg(address);
#endif
  }
};

// Marked loads are slow while the cache holds what an earlier kernel wrote. So the input's start,
// twice the cache's size, goes unmarked and pushes that out.
inline constexpr std::size_t kUnmarkedVectors = (std::size_t{128} << 20) / sizeof(Vector);

// Only the architecture where the mark was measured gets it.
template <bool MayMark>
__device__ __forceinline__ auto load_from([[maybe_unused]] std::size_t first_vector) {
#if __CUDA_ARCH__ == 900
  constexpr bool kMarks = MayMark;
#else
  constexpr bool kMarks = false;
#endif
  if constexpr (kMarks) {
    return MarkedLoad(first_vector >= kUnmarkedVectors);
  } else {
    return PlainLoad{};
  }
}

}  // namespace reduction_lab::detail
