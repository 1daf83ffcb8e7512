// A task says what goes in, what comes out and how that is checked. Each is a file in tasks/.
#pragma once

#include "harness/data/inputs.hpp"
#include "harness/kernel.hpp"
#include "harness/verify/reference.hpp"

namespace lab {

// How far from the reference a float sum may be.
struct Tolerance {
  bool exact = true;
  std::size_t depth = 0;            // of the summation, if the whole input made one result
  std::optional<Dtype> rounded_to;  // a 16-bit float, to which the finished sum may be rounded
};

// All of a problem that bears on its right answer: the task, its operation and its sizes.
using Question = std::pair<std::string, std::vector<long long>>;

inline Question question_of(const Problem& problem) {
  std::vector<long long> numbers = problem.shape;
  numbers.push_back(-1);
  numbers.insert(numbers.end(), problem.axes.begin(), problem.axes.end());
  for (const std::size_t number :
       {static_cast<std::size_t>(problem.op), static_cast<std::size_t>(problem.dtype), problem.n,
        problem.length, problem.results}) {
    numbers.push_back(static_cast<long long>(number));
  }
  return {problem.task + " " + problem.lengths + " " + problem.word_parameter("operation", ""),
          numbers};
}

class Task {
 public:
  explicit Task(Problem problem) : problem_(std::move(problem)) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // With what follows from the sizes filled in.
  [[nodiscard]] const Problem& problem() const { return problem_; }
  // Points the call at whatever else the task gives or takes.
  virtual void attach(Call& /*call*/) const {}
  // Works out the right answer. The call's input holds `contents`.
  virtual void expect(const Call& call, const Contents& contents) = 0;
  [[nodiscard]] virtual Finding judge(const Call& call, Dtype result,
                                      Tolerance tolerance) const = 0;
  // Whether its kernels can be asked for a smaller size, and for this kind of input.
  [[nodiscard]] virtual bool has_other_sizes() const { return true; }
  [[nodiscard]] virtual bool takes(Pattern /*pattern*/) const { return true; }
  // Null unless the answer is one value.
  [[nodiscard]] virtual const Reference* reference() const { return nullptr; }

 protected:
  Problem problem_;
};

using TaskMaker = std::unique_ptr<Task> (*)(const Problem&);

inline std::map<std::string, TaskMaker>& tasks() {
  static std::map<std::string, TaskMaker> known;
  return known;
}

template <typename Kind>
bool register_task(const std::string& name) {
  tasks()[name] = [](const Problem& problem) -> std::unique_ptr<Task> {
    return std::make_unique<Kind>(problem);
  };
  return true;
}

inline std::unique_ptr<Task> make_task(const Problem& problem) {
  return tasks().at(problem.task)(problem);
}

}  // namespace lab
