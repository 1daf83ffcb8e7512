// The copy happens at once, so a missing wait goes unseen.
#pragma once

#include "cuda_runtime.h"

inline void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes) {
  if ((std::uintptr_t(to) | std::uintptr_t(from)) % bytes != 0) cpu::fail("a copy is misaligned");
  std::memcpy(to, from, bytes);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(std::size_t) {}
