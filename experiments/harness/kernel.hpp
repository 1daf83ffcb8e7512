// The one interface between a kernel and the harness: given a Problem, a kernel makes a Plan.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "harness/cuda.hpp"
#include "harness/types.hpp"

namespace lab {

struct Problem {
  Op op = Op::sum;
  Dtype dtype = Dtype::f32;
  std::size_t n = 0;
  std::size_t offset = 0;  // elements from an aligned address to the input
  std::optional<unsigned> block;
  std::optional<unsigned> grid;  // the most blocks to launch
  bool fill = false;             // launch as many blocks as can be resident
  std::optional<unsigned> sms;   // where the case has only part of the card
  std::map<std::string, long long> parameters;
  std::map<std::string, double> reals;       // parameters with a fraction
  std::map<std::string, std::string> words;  // and those that are text

  std::string task = "whole";  // or the name of another file in tasks/
  std::size_t results = 1;     // the rows or segments
  std::size_t length = 0;      // of a row
  std::string lengths;         // how those of the segments are drawn
  std::size_t longest_segment = 0;
  std::size_t second_at = 0;     // elements from the first array to the second
  std::vector<long long> shape;  // axes: of the dense input
  std::vector<int> axes;         // those that are reduced
  std::optional<Dtype> result;   // where the task fixes it

  [[nodiscard]] std::size_t input_elements() const { return second_at + n; }

  [[nodiscard]] long long parameter(const std::string& name, long long otherwise) const {
    const auto found = parameters.find(name);
    return found == parameters.end() ? otherwise : found->second;
  }
  [[nodiscard]] double real_parameter(const std::string& name, double otherwise) const {
    if (parameters.count(name) > 0) return static_cast<double>(parameters.at(name));
    return reals.count(name) > 0 ? reals.at(name) : otherwise;
  }
  [[nodiscard]] std::string word_parameter(const std::string& name,
                                           const std::string& otherwise) const {
    if (parameters.count(name) > 0) return std::to_string(parameters.at(name));
    return words.count(name) > 0 ? words.at(name) : otherwise;
  }
};

struct Call {
  void* input = nullptr;
  void* output = nullptr;
  void* workspace = nullptr;  // zero before the first call, then as the last call left it
  cudaStream_t stream = nullptr;
  bool copy_between_passes = false;  // as NVIDIA's samples do; set by the `sample` protocol
  const void* second = nullptr;      // dot: the other array
  const int* offsets = nullptr;      // segments: where each starts, and then n
  long long* index = nullptr;        // arg: where the extreme's first index goes
  // Set while profiling. `relaunch` calls it with the kernel that it has just launched.
  std::function<void(const void*)> after_launch = nullptr;
};

struct Finding {
  std::string status = "ok";  // or "wrong", "deadlock", "skipped"
  std::string detail;

  [[nodiscard]] bool ok() const { return status == "ok"; }
};

struct Plan {
  std::function<void(const Call&)> run;  // enqueues one whole reduction; this is what is timed
  std::size_t workspace_bytes = 0;       // of scratch memory on the device, zeroed once
  std::optional<Dtype> result;           // the element type unless given
  std::size_t serial_additions = 0;      // in one chain across blocks, for the float tolerance
  bool destroys_input = false;           // the harness restores it, outside the time
  bool undefined = false;                // relies on undefined behaviour: a wrong result is data
  bool synchronises = false;             // so it cannot be held, captured or timed with events
  std::string racecheck_excuse;  // why racecheck reports races that are none; they are still shown
  std::string note;              // stored with the case
  std::function<void(const Call&)> prepare;     // untimed set-up, after the workspace is zeroed
  std::function<void(const Call&)> deliver;     // untimed: moves the result to the output
  std::function<void(const Call&)> set_output;  // untimed: gives the output its starting value
  std::function<Finding(const Call&)> verify;   // for a kernel that is not a reduction
  std::string task = "whole";                   // a case of any other task is skipped
  // It was written for no harness, so it is never captured, and its output is zeroed.
  bool user_kernel = false;
};

// Thrown while planning: the case is skipped, and the message is listed as the reason.
struct __attribute__((visibility("default"))) Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const std::string& reason) {
  if (!condition) throw Refusal(reason);
}

inline void require_architecture(int min_architecture) {
  require(usable_architecture() >= min_architecture,
          "needs sm_" + std::to_string(min_architecture) + " or later");
}

using Planner = void (*)(const Problem&, Plan&);

}  // namespace lab
