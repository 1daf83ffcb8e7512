// A user's file starts by including this, and ends in REDUCTION_LAB_SOLVE(function) or
// REDUCTION_LAB_BARE_KERNEL. It only exports the function and its signature, so that an edit
// compiles quickly. The signature is text, which Python finds in the module without running it.
#pragma once

#include <algorithm>  // files from exercise sites often use this, <limits> and <vector> unasked
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/entry.hpp"

struct __half;
struct __nv_bfloat16;

namespace lab {

// The letters of Python's struct module. Also g for bfloat16, s for a stream, and ? for the rest.
template <typename T>
constexpr char type_letter() {
  using Bare = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_integral_v<Bare> && !std::is_same_v<Bare, bool>) {
    return (std::is_signed_v<Bare> ? "?b??i???q"
                                   : "?B??I???Q")[sizeof(Bare) > 8 ? 0 : sizeof(Bare)];
  } else {
    return std::is_same_v<Bare, __half>          ? 'e'
           : std::is_same_v<Bare, __nv_bfloat16> ? 'g'
           : std::is_same_v<Bare, float>         ? 'f'
           : std::is_same_v<Bare, double>        ? 'd'
           : std::is_same_v<T, cudaStream_t>     ? 's'
                                                 : '?';
  }
}

// A value, a pointer, or a pointer to const.
template <typename T>
constexpr char passing_letter() {
  return !std::is_pointer_v<T> ? 'v' : std::is_const_v<std::remove_pointer_t<T>> ? 'c' : 'p';
}

// The mark, then the result, the parameters' types and how each is passed, and last `per_block`.
template <char... Letters>
struct Signature {
  static constexpr int kDigits = 12;
  char mark[20] = "reduction_lab_entry";
  char letters[sizeof...(Letters)] = {Letters...};
  char per_block[kDigits + 1] = {};

  constexpr explicit Signature(BareLaunch launch) {
    std::size_t rest = launch.grid == 0 ? launch.per_block : 0;
    for (int digit = kDigits - 1; digit >= 0; --digit, rest /= 10)
      per_block[digit] = '0' + rest % 10;
  }
};

template <typename Result, typename... Parameters>
auto signature_of(Result (*)(Parameters...))
    -> Signature<std::is_pointer_v<Result> ? '?' : type_letter<Result>(), ';',
                 type_letter<Parameters>()..., ';', passing_letter<Parameters>()..., ';'>;

template <typename T>
T as_parameter(std::uintptr_t value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(value);
  } else {
    return static_cast<T>(value);
  }
}

template <typename Result, typename... Parameters, std::size_t... Places>
Entry entry_of(Result (*function)(Parameters...), BareLaunch launch,
               std::index_sequence<Places...>) {
  Entry entry{reinterpret_cast<void (*)()>(function), nullptr, launch};
  // Any other signature is refused before it is called, but must still compile.
  if constexpr (((std::is_pointer_v<Parameters> || std::is_integral_v<Parameters>) && ...)) {
    entry.call = [](void (*erased)(), [[maybe_unused]] const std::uintptr_t* arguments,
                    [[maybe_unused]] void* returned) {
      const auto typed = reinterpret_cast<Result (*)(Parameters...)>(erased);
      if constexpr (!std::is_pointer_v<Result> && type_letter<Result>() != '?') {
        const Result result = typed(as_parameter<Parameters>(arguments[Places])...);
        std::memcpy(returned, static_cast<const void*>(&result), sizeof(result));
      } else {
        typed(as_parameter<Parameters>(arguments[Places])...);
      }
    };
  }
  return entry;
}

template <typename Result, typename... Parameters>
Entry entry_of(Result (*function)(Parameters...), BareLaunch launch) {
  return entry_of(function, launch, std::index_sequence_for<Parameters...>{});
}

}  // namespace lab

// The name comes last, since a template's arguments may hold commas.
#define REDUCTION_LAB_EXPORT(launch, ...)                                                    \
  extern "C" {                                                                               \
  __attribute__((visibility("default"))) decltype(::lab::signature_of(                       \
      &__VA_ARGS__)) reduction_lab_signature(launch);                                        \
  __attribute__((visibility("default"))) void reduction_lab_entry(::lab::Entry* lab_entry) { \
    *lab_entry = ::lab::entry_of(&__VA_ARGS__, launch);                                      \
  }                                                                                          \
  }

#define REDUCTION_LAB_SOLVE(...) REDUCTION_LAB_EXPORT((::lab::BareLaunch{0}), __VA_ARGS__)

// `launch` is the members of a BareLaunch, in parentheses.
#define REDUCTION_LAB_BARE_KERNEL(launch, ...) \
  REDUCTION_LAB_EXPORT(REDUCTION_LAB_BARE_LAUNCH launch, __VA_ARGS__)
#define REDUCTION_LAB_BARE_LAUNCH(...) (::lab::BareLaunch{__VA_ARGS__})
