// Keeping things for as long as a captured graph can be replayed.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "call.hpp"

namespace ops {

struct Capture {
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;
};

inline std::optional<Capture> capture_of(cudaStream_t stream) {
  if (stream == nullptr) return std::nullopt;  // the default stream is never captured
  Capture capture;
  cudaStreamCaptureStatus status{};
  check(cudaStreamGetCaptureInfo(stream, &status, &capture.id, &capture.graph));
  if (status == cudaStreamCaptureStatusInvalidated) check(cudaErrorStreamCaptureInvalidated);
  return status == cudaStreamCaptureStatusActive ? std::optional(capture) : std::nullopt;
}

// CUDA tells us on a thread of its own that a graph and all its copies are gone. Almost nothing may
// be done on that thread, so the things wait here until `release` is called. It must outlive them.
template <typename Thing>
class KeptByGraphs {
 public:
  void keep(cudaGraph_t graph, Thing thing) {
    auto kept = std::make_unique<Kept>(Kept{this, std::move(thing)});
    cudaUserObject_t object = nullptr;
    check(cudaUserObjectCreate(&object, kept.get(), give_back, 1, cudaUserObjectNoDestructorSync));
    static_cast<void>(kept.release());
    check(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  }

  // The things whose graphs are gone.
  std::vector<Thing> release() {
    const std::lock_guard lock(mutex_);
    return std::exchange(given_back_, {});
  }

 private:
  struct Kept {
    KeptByGraphs* owner;
    Thing thing;
  };

  static void CUDART_CB give_back(void* pointer) {
    const std::unique_ptr<Kept> kept(static_cast<Kept*>(pointer));
    const std::lock_guard lock(kept->owner->mutex_);
    kept->owner->given_back_.push_back(std::move(kept->thing));
  }

  std::mutex mutex_;
  std::vector<Thing> given_back_;
};

}  // namespace ops
