// From a run-time Dtype to a C++ type.
#pragma once

#include "harness/types.hpp"

// Declared only: their headers would add a second to compiling every teaching kernel.
struct __half;
struct __nv_bfloat16;

namespace lab {

template <typename T, Dtype Name>
struct Type {
  using type = T;
  static constexpr Dtype dtype = Name;
};

template <typename... Members>
struct Types {
  // Calls `visit` with the matching Type. False if there is none.
  template <typename Visit>
  static bool dispatch(Dtype dtype, Visit visit) {
    return ((dtype == Members::dtype && (visit(Members{}), true)) || ...);
  }
  static std::string names() { return (... + (" " + name_of(Members::dtype))); }
};

using F32 = Type<float, Dtype::f32>;
// The same bits as int, but overflow is defined: it wraps.
using WrappingI32 = Type<unsigned, Dtype::i32>;

using I32 = Type<std::int32_t, Dtype::i32>;
using F16 = Type<__half, Dtype::f16>;

template <typename T, Dtype Name>
using Only = Types<Type<T, Name>>;
using OnlyF32 = Types<F32>;
using OnlyF16 = Types<F16>;
using OnlyBf16 = Only<__nv_bfloat16, Dtype::bf16>;
using OnlyF64 = Only<double, Dtype::f64>;
using OnlyI8 = Only<std::int8_t, Dtype::i8>;
using OnlyU32 = Only<std::uint32_t, Dtype::u32>;
using OnlyI64 = Only<std::int64_t, Dtype::i64>;
using OnlySignedI32 = Types<I32>;
using OnlyU8 = Only<std::uint8_t, Dtype::u8>;
using OnlyI32 = Types<WrappingI32>;
using TeachingTypes = Types<WrappingI32, F32>;
using CommonTypes = Types<I32, F16, F32>;
using AllTypes = Types<Type<std::int8_t, Dtype::i8>, Type<std::uint8_t, Dtype::u8>, I32,
                       Type<std::uint32_t, Dtype::u32>, Type<std::int64_t, Dtype::i64>, F16,
                       Type<__nv_bfloat16, Dtype::bf16>, F32, Type<double, Dtype::f64>>;

}  // namespace lab
