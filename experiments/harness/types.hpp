// Element types and operations, by the names that study files use.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lab {

enum class Dtype : std::uint8_t { i8, u8, i32, u32, i64, u64, f16, bf16, f32, f64 };
inline constexpr std::array<std::string_view, 10> kDtypeNames = {
    "i8", "u8", "i32", "u32", "i64", "u64", "f16", "bf16", "f32", "f64"};

enum class Op : std::uint8_t { sum, min, max };
inline constexpr std::array<std::string_view, 3> kOpNames = {"sum", "min", "max"};

constexpr std::size_t size_of(Dtype dtype) {
  constexpr std::array<std::size_t, 10> sizes = {1, 1, 4, 4, 8, 8, 2, 2, 4, 8};
  return sizes.at(static_cast<std::size_t>(dtype));
}

constexpr bool is_float(Dtype dtype) { return dtype >= Dtype::f16; }

inline std::string name_of(Dtype dtype) {
  return std::string(kDtypeNames.at(static_cast<std::size_t>(dtype)));
}

template <typename Enum, std::size_t Count>
Enum from_name(const std::array<std::string_view, Count>& names, const std::string& name) {
  for (std::size_t index = 0; index < Count; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  throw std::runtime_error("unknown name '" + name + "'");
}

}  // namespace lab
