// What a module exports for a user's function or bare kernel. solve.cuh fills it in.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lab {

struct BareLaunch {
  unsigned block = 0;  // 0 for a host function
  std::size_t per_block = 0;
  unsigned grid = 0;  // with `per_block`, the most blocks
  bool partials = false;
  bool dynamic_shared = false;
};

struct Entry {
  void (*function)();
  // Casts `function` back to its own type and calls it. A number that it returns goes to
  // `returned`.
  void (*call)(void (*function)(), const std::uintptr_t* arguments, void* returned);
  BareLaunch launch;
};

}  // namespace lab
