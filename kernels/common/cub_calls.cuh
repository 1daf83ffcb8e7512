// What the CUB baselines share: temporary storage allocated beforehand, and the operations.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <limits>

#include "common/library.cuh"

namespace lab {

// `reduce(call, bytes)` is one of CUB's calls, which with no workspace only says what it needs.
template <typename T, typename Reduce>
Plan plan_cub(const Problem& problem, const char* task, Reduce reduce) {
  Plan made = library_plan<T>(problem);
  made.task = task;
  made.note = "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
              "." + std::to_string(CUB_SUBMINOR_VERSION);
  check(reduce(Call{}, made.workspace_bytes));
  made.run = [reduce, bytes = made.workspace_bytes](const Call& call) mutable {
    check(reduce(call, bytes));
  };
  return made;
}

struct ToFloat {
  template <typename Half>
  __host__ __device__ float operator()(Half value) const {
    return static_cast<float>(value);
  }
};

template <bool Least>
struct Extreme {
  template <typename T>
  __device__ T operator()(T one, T other) const {
    if constexpr (std::is_integral_v<T>) {
      return (other < one) == Least ? other : one;
    } else {
      const WideSum<T> first = one;
      const WideSum<T> second = other;
      return T(Least ? fmin(first, second) : fmax(first, second));
    }
  }

  template <typename T>
  static T identity() {
    if constexpr (std::is_integral_v<T>) {
      return Least ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    } else {
      return T(Least ? INFINITY : -INFINITY);
    }
  }
};

// Calls `reduce(input, output, operation, identity)`. CUB's own Min and Max start from the
// largest finite value, which is not what an empty segment should give.
template <typename T, typename Reduce>
cudaError_t with_operation(Op op, const Call& call, Reduce reduce) {
  const auto* input = static_cast<const T*>(call.input);
  auto* extreme = static_cast<T*>(call.output);
  auto* sum = static_cast<WideSum<T>*>(call.output);
  if (op == Op::min) return reduce(input, extreme, Extreme<true>{}, Extreme<true>::identity<T>());
  if (op == Op::max) return reduce(input, extreme, Extreme<false>{}, Extreme<false>::identity<T>());
  if constexpr (sizeof(T) == 2) {
    return reduce(thrust::make_transform_iterator(input, ToFloat{}), sum, cuda::std::plus<>{},
                  0.0F);
  } else {
    return reduce(input, sum, cuda::std::plus<>{}, WideSum<T>{});
  }
}

}  // namespace lab
