// Checked CUDA calls, and owners for CUDA's resources.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace lab {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) {
    throw std::runtime_error(std::string(cudaGetErrorName(error)) + ": " +
                             cudaGetErrorString(error));
  }
}

template <typename Handle, cudaError_t (*Release)(Handle)>
struct Releaser {
  // A failure here repeats an error that has already been reported.
  void operator()(Handle handle) const { static_cast<void>(Release(handle)); }
};

template <typename Handle, cudaError_t (*Release)(Handle)>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Handle, Release>>;

using Memory = Owner<void*, cudaFree>;
using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;
using Graph = Owner<cudaGraph_t, cudaGraphDestroy>;
using ExecutableGraph = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

inline Memory allocate(std::size_t bytes) {
  void* pointer = nullptr;
  check(cudaMalloc(&pointer, bytes > 0 ? bytes : 1));
  return Memory(pointer);
}

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return Event(event);
}

template <typename Enqueue>
Graph capture(cudaStream_t stream, Enqueue enqueue) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  return Graph(graph);
}

inline ExecutableGraph instantiate(const Graph& graph) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), 0));
  return ExecutableGraph(executable);
}

// While a case for part of the card is planned, that part's SMs stand for the card's.
class PlanningFor {
 public:
  explicit PlanningFor(unsigned granted) { sms = static_cast<int>(granted); }
  PlanningFor(const PlanningFor&) = delete;
  PlanningFor& operator=(const PlanningFor&) = delete;
  ~PlanningFor() { sms = 0; }

  static inline int sms = 0;
};

inline int device_attribute(cudaDeviceAttr attribute) {
  if (attribute == cudaDevAttrMultiProcessorCount && PlanningFor::sms > 0) return PlanningFor::sms;
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

inline int architecture() {
  return 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
         device_attribute(cudaDevAttrComputeCapabilityMinor);
}

// The newest architecture whose features this file can use. It is older than the GPU's own when the
// GPU runs PTX that was compiled for an older one.
inline int usable_architecture() {
#ifdef __CUDA_ARCH_LIST__
  return std::min(architecture(), std::max({__CUDA_ARCH_LIST__}) / 10);
#else
  return architecture();
#endif
}

template <typename T>
T read_back(const void* device_pointer) {
  T value{};
  check(cudaMemcpy(&value, device_pointer, sizeof(T), cudaMemcpyDeviceToHost));
  return value;
}

constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

}  // namespace lab
