// The workspaces of one GPU. A workspace serves one call at a time.
//
// Calls on one stream take turns, so each stream has one. A graph may be replayed on any stream, so
// it has its own. The frameworks' allocators are not used, since they may be tracing or capturing.
#pragma once

#include "graphs.hpp"

namespace ops {

class Workspaces {
 public:
  void* of(cudaStream_t stream) {
    if (stream == nullptr) {  // it cannot be captured, so this needs no call of CUDA's
      return of_default_ ? of_default_ : of_default_ = zeroed(stream);
    }
    if (const std::optional<Capture> capture = capture_of(stream)) {
      for (const InGraph& gone : kept_.release()) {
        spare_.push_back(of_graphs_.extract(gone).mapped());
      }
      const InGraph key{capture->id, stream};
      if (of_graphs_.count(key) == 0) {
        of_graphs_.emplace(key, zeroed(stream));
        kept_.keep(capture->graph, key);
      }
      return of_graphs_.at(key);
    }
    unsigned long long id = 0;  // unlike a stream's handle, it is never used again
    check(cudaStreamGetId(stream, &id));
    if (const auto found = of_streams_.find(id); found != of_streams_.end()) return found->second;
    if (of_streams_.size() == kMaxStreams) {
      check(cudaDeviceSynchronize());
      for (const auto& [_, workspace] : std::exchange(of_streams_, {})) spare_.push_back(workspace);
    }
    return of_streams_.emplace(id, zeroed(stream)).first->second;
  }

 private:
  static constexpr std::size_t kMaxStreams = 128;
  using InGraph = std::pair<unsigned long long, cudaStream_t>;

  void* zeroed(cudaStream_t stream) {
    if (spare_.empty()) {
      auto mode = cudaStreamCaptureModeRelaxed;  // the others forbid allocating during a capture
      void* memory = nullptr;
      check(cudaThreadExchangeStreamCaptureMode(&mode));
      const cudaError_t error = cudaMalloc(&memory, kWorkspaceBytes);
      check(cudaThreadExchangeStreamCaptureMode(&mode));
      check(error);
      spare_.push_back(memory);
    }
    void* workspace = spare_.back();
    check(cudaMemsetAsync(workspace, 0, kWorkspaceBytes, stream));
    spare_.pop_back();
    return workspace;
  }

  void* of_default_ = nullptr;
  std::map<unsigned long long, void*> of_streams_;
  std::map<InGraph, void*> of_graphs_;
  std::vector<void*> spare_;
  KeptByGraphs<InGraph> kept_;
};

}  // namespace ops
