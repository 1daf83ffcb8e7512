// rows: a matrix in, a value for each row out. It has as many whole rows as n elements hold.
#include "harness/tasks/segmented.hpp"

namespace lab {
namespace {

class Rows : public Segmented {
 public:
  explicit Rows(const Problem& problem) : Segmented(problem) {
    if (problem.length > 0) {
      problem_.results = problem.n / problem.length;
    } else if (problem.n > 0) {
      problem_.results = problem.n;  // empty rows take no elements, so n counts them
    }
    problem_.n = problem_.results * problem.length;
  }
};

[[maybe_unused]] const bool kHasRows = register_task<Rows>("rows");

}  // namespace
}  // namespace lab
