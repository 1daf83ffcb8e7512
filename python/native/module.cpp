// reduction_lab_ops._native. Python has checked the arguments and allocated the results.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "offset_checks.hpp"
#include "workspaces.hpp"

namespace ops {
namespace {

namespace nb = nanobind;

// CUDA may still give things back while the process ends, so this is never destroyed.
struct State {
  std::mutex mutex;  // held from choosing a workspace until its kernels are enqueued
  std::map<int, Workspaces> workspaces;
  KeptByGraphs<nb::object> arrays;
  PinnedFlags flags;
};

State& state() {
  static auto* const kept = new State;
  return *kept;
}

class OnDevice {
 public:
  explicit OnDevice(int device) : device_(device) {
    thread_local bool has_context = false;  // a new thread has none until it sets a device
    check(cudaGetDevice(&before_));
    if (before_ != device_ || !has_context) check(cudaSetDevice(device_));
    has_context = true;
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

using Sizes = std::vector<std::int64_t>;

// What a reduction and its gradient know before they are given any array.
template <typename AnyCall>
struct Planned {
  Kernel<AnyCall> kernel;
  Sizes shape;
  reduction_lab::Axes axes;
  bool converted;

  Planned(const std::string& name, const std::string& element, Sizes sizes,
          const std::vector<int>& reduced, bool is_converted)
      : kernel(kernels<AnyCall>().at({name, element})),
        shape(std::move(sizes)),
        axes(static_cast<int>(reduced.size()), reduced.data()),
        converted(is_converted) {}

  [[nodiscard]] int rank() const { return static_cast<int>(shape.size()); }
  [[nodiscard]] const std::int64_t* checked(const Sizes& strides) const {
    if (strides.size() != shape.size()) check(cudaErrorInvalidValue);
    return strides.data();
  }
};

struct Reduction : Planned<Call> {
  using Planned::Planned;

  void enqueue(std::uintptr_t input, const Sizes& strides, std::uintptr_t first,
               std::uintptr_t second, std::uintptr_t statistics, double correction, int device,
               std::uintptr_t stream_handle) const {
    auto* const stream = pointer<cudaStream_t>(stream_handle);
    const Results results{pointer(first), pointer(second), pointer(statistics), converted};
    const OnDevice on_device(device);
    const std::lock_guard lock(state().mutex);
    check(kernel({pointer(input), rank(), shape.data(), checked(strides), axes, results, correction,
                  state().workspaces[device].of(stream), stream}));
  }
};

struct Gradient : Planned<GradientCall> {
  using Planned::Planned;

  void enqueue(std::uintptr_t input, const Sizes& strides, std::uintptr_t statistics,
               std::uintptr_t first, unsigned first_step, std::uintptr_t second,
               unsigned second_step, std::uintptr_t output, const Sizes& output_strides, int device,
               std::uintptr_t stream) const {
    const OnDevice on_device(device);
    check(kernel({pointer(input), rank(), shape.data(), checked(strides), axes, pointer(statistics),
                  Incoming{pointer(first), first_step}, Incoming{pointer(second), second_step},
                  converted, pointer(output), checked(output_strides),
                  pointer<cudaStream_t>(stream)}));
  }
};

class Segments {
 public:
  Segments(const std::string& name, const std::string& element, bool are_wide, bool converted)
      : kernel_(kernels<SegmentCall>().at({name, element})),
        are_wide_(are_wide),
        converted_(converted) {}

  // False if the offsets were checked and are bad. A stream in capture cannot be waited for.
  [[nodiscard]] bool enqueue(std::uintptr_t input, std::size_t n, std::uintptr_t offsets,
                             std::size_t segments, std::uintptr_t output, std::uintptr_t scratch,
                             bool checks, int device, std::uintptr_t stream) const {
    const SegmentCall call{pointer(input),   n,
                           pointer(offsets), are_wide_,
                           segments,         {pointer(output), nullptr, nullptr, converted_},
                           pointer(scratch), pointer<cudaStream_t>(stream)};
    const OnDevice on_device(device);
    std::optional<OffsetCheck> offset_check;
    if (checks && !capture_of(call.stream)) offset_check.emplace(state().flags, call);
    if (segments > 0) check(kernel_(call));
    return !offset_check || offset_check->passes();
  }

 private:
  Kernel<SegmentCall> kernel_;
  bool are_wide_;
  bool converted_;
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
  using Name = const std::string&;
  using Plan = nb::init<Name, Name, Sizes, const std::vector<int>&, bool>;
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  nb::class_<Reduction>(module, "Reduction")
      .def(Plan())
      .def("enqueue", &Reduction::enqueue, unlocked);
  nb::class_<Gradient>(module, "Gradient").def(Plan()).def("enqueue", &Gradient::enqueue, unlocked);
  nb::class_<Segments>(module, "Segments")
      .def(nb::init<Name, Name, bool, bool>())
      .def("enqueue", &Segments::enqueue, unlocked);
  module.def("segment_scratch_bytes", segment_scratch_bytes);
  module.def("keep_with_graph", keep_with_graph);
}

}  // namespace ops
