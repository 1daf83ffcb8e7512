// Learning on the host whether a call's offsets are bad.
//
// The host waits only for the check. The reduction is enqueued behind it, so the GPU never idles.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "call.hpp"

namespace ops {

// Host memory that any GPU can write. Allocating it is slow, so each flag is used again.
class PinnedFlags {
 public:
  bool* take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) {
      void* memory = nullptr;
      check(cudaHostAlloc(&memory, sizeof(bool), cudaHostAllocPortable | cudaHostAllocMapped));
      spare_.push_back(static_cast<bool*>(memory));
    }
    bool* const flag = spare_.back();
    spare_.pop_back();
    *flag = false;
    return flag;
  }

  void give_back(bool* flag) {
    const std::lock_guard lock(mutex_);
    spare_.push_back(flag);
  }

 private:
  std::mutex mutex_;
  std::vector<bool*> spare_;
};

// After an error the flag is not given back, because the kernel might still write it.
class OffsetCheck {
 public:
  OffsetCheck(PinnedFlags& flags, const SegmentCall& call) : flags_(flags), are_bad_(flags.take()) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    done_.reset(event);
    check(enqueue_offsets_check(call, are_bad_));
    check(cudaEventRecord(event, call.stream));
  }

  // Call it once.
  bool passes() {
    check(cudaEventSynchronize(done_.get()));
    const bool are_good = !*are_bad_;
    flags_.give_back(are_bad_);
    return are_good;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { static_cast<void>(cudaEventDestroy(event)); }
  };
  PinnedFlags& flags_;
  bool* are_bad_;
  std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy> done_;
};

}  // namespace ops
