// segments: an array and offsets in, a value for each segment out.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "harness/tasks/segmented.hpp"

namespace lab {
namespace {

struct Offsets {
  std::size_t segments = 0;
  std::size_t longest = 0;
  Memory memory;
};

// The same for every process and machine: only the generator's own bits are used.
std::vector<int> draw_offsets(const std::string& lengths, std::size_t n) {
  std::mt19937_64 random(n);
  std::vector<int> offsets = {0, 0};  // the first segment is empty in every layout
  bool giant_to_come = lengths == "giant";
  for (std::size_t at = 0; at < n;) {
    std::size_t length = random() % 65;
    if (lengths == "power") {
      // One segment in k is longer than 4k elements.
      const double share = std::ldexp(static_cast<double>((random() >> 32) + 1), -32);
      length = std::min(static_cast<std::size_t>(4 / share), n / 16 + 1);
    } else if (giant_to_come && at >= n / 4) {
      length = n / 2;
      giant_to_come = false;
    }
    at = std::min(n, at + length);
    offsets.push_back(static_cast<int>(at));
  }
  return offsets;
}

const Offsets& offsets_of(const Problem& problem) {
  static std::map<std::pair<std::string, std::size_t>, Offsets> known;
  const auto [place, added] = known.try_emplace({problem.lengths, problem.n});
  if (added) {
    const std::vector<int> offsets = draw_offsets(problem.lengths, problem.n);
    const std::size_t bytes = offsets.size() * sizeof(int);
    std::vector<int> lengths(offsets.size());
    std::adjacent_difference(offsets.begin(), offsets.end(), lengths.begin());
    const std::size_t longest = *std::max_element(lengths.begin(), lengths.end());
    place->second = {offsets.size() - 1, longest, allocate(bytes)};
    check(cudaMemcpy(place->second.memory.get(), offsets.data(), bytes, cudaMemcpyHostToDevice));
  }
  return place->second;
}

class Segments : public Segmented {
 public:
  explicit Segments(const Problem& problem) : Segmented(problem) {
    problem_.results = offsets_of(problem).segments;
    problem_.longest_segment = offsets_of(problem).longest;
  }

  void attach(Call& call) const override {
    call.offsets = static_cast<const int*>(offsets_of(problem_).memory.get());
  }
};

[[maybe_unused]] const bool kHasSegments = register_task<Segments>("segments");

}  // namespace
}  // namespace lab
