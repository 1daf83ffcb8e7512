// reduction_lab_ops._native. Python has checked the arguments and allocated the results.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "workspaces.hpp"

namespace ops {
namespace {

namespace nb = nanobind;

// CUDA may still give things back while the process ends, so this is never destroyed.
struct State {
  std::mutex mutex;  // held from choosing a workspace until its kernels are enqueued
  std::map<int, Workspaces> workspaces;
  KeptByGraphs<nb::object> arrays;
};

State& state() {
  static auto* const kept = new State;
  return *kept;
}

class OnDevice {
 public:
  explicit OnDevice(int device) : device_(device) {
    check(cudaGetDevice(&before_));
    check(cudaSetDevice(device_));  // a new thread has no current context until then
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (before_ != device_) static_cast<void>(cudaSetDevice(before_));
  }

 private:
  int device_;
  int before_ = 0;
};

template <typename Pointer = void*>
Pointer pointer(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

class Reduction {
 public:
  Reduction(const std::string& reducer, const std::string& element, std::vector<std::int64_t> shape,
            const std::vector<int>& axes)
      : kernel_(kernels().at({reducer, element})),
        shape_(std::move(shape)),
        axes_(static_cast<int>(axes.size()), axes.data()) {}

  void enqueue(std::uintptr_t input, const std::vector<std::int64_t>& strides, std::uintptr_t first,
               std::uintptr_t second, bool widened, double correction, int device,
               std::uintptr_t stream_handle) const {
    if (strides.size() != shape_.size()) check(cudaErrorInvalidValue);
    auto* const stream = pointer<cudaStream_t>(stream_handle);
    const OnDevice on_device(device);
    const std::lock_guard lock(state().mutex);
    check(kernel_({pointer(input), static_cast<int>(shape_.size()), shape_.data(), strides.data(),
                   axes_, pointer(first), pointer(second), widened, correction,
                   state().workspaces[device].of(stream), stream}));
  }

 private:
  Kernel kernel_;
  std::vector<std::int64_t> shape_;
  reduction_lab::Axes axes_;
};

// It does nothing more unless the stream is being captured.
void keep_with_graph(std::uintptr_t stream, nb::object kept) {
  state().arrays.release();
  if (const auto capture = capture_of(pointer<cudaStream_t>(stream))) {
    state().arrays.keep(capture->graph, std::move(kept));
  }
}

}  // namespace

NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);  // Python remembers its plans until it exits
  module.attr("MAX_RANK") = reduction_lab::kMaxRank;
  nb::class_<Reduction>(module, "Reduction")
      .def(nb::init<const std::string&, const std::string&, std::vector<std::int64_t>,
                    const std::vector<int>&>())
      .def("enqueue", &Reduction::enqueue, nb::call_guard<nb::gil_scoped_release>());
  module.def("keep_with_graph", keep_with_graph);
}

}  // namespace ops
