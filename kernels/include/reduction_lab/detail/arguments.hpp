// What every call checks before it launches anything.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace reduction_lab::detail {

inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

// The limit also catches a negative count.
template <typename T>
bool is_array(const T* elements, std::size_t n = 1) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 44;
  return (elements || n == 0) && is_aligned(elements, sizeof(T)) && n <= kMostBytes / sizeof(T);
}

// `long` and `long long` are two types with the same bits, and an integer sum wraps.
template <typename Output, typename Result>
inline constexpr bool kStandsFor =
    std::is_same_v<Output, Result> || (std::is_integral_v<Output> && std::is_integral_v<Result> &&
                                       sizeof(Output) == 8 && sizeof(Result) == 8);

template <typename Result, typename Output>
Result* as_result(Output* output) {
  static_assert(kStandsFor<Output, Result>, "docs/library.md gives the type of each output");
  return reinterpret_cast<Result*>(output);
}

}  // namespace reduction_lab::detail
