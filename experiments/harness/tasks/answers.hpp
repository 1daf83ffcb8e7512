// Device memory for the right answers of a task with many results.
#pragma once

#include "harness/tasks/task.hpp"

namespace lab {

inline constexpr std::size_t kKeptAnswerBytes = std::size_t{128} << 20;

struct Answers {
  void* memory;
  bool are_known;  // if not, the caller works them out
};

// One case is judged at a time, so all share this. It keeps the answers for the latest input, and
// unless they are large, those for each of its changes.
inline Answers answers_for(const Problem& problem, const Contents& contents, std::size_t bytes) {
  struct Kept {
    Memory memory;
    std::size_t bytes = 0;
    std::optional<std::pair<Question, ContentsKey>> key;
  };
  static std::array<Kept, kChanges + 1> all;
  Kept& kept = all.at(bytes <= kKeptAnswerBytes ? contents.change : 0);
  const std::pair key(question_of(problem), contents.key());
  const bool are_known = kept.key == key;
  kept.key = key;
  if (bytes > kept.bytes) {
    kept.memory.reset();
    kept.memory = allocate(bytes);
    kept.bytes = bytes;
  }
  return {kept.memory.get(), are_known};
}

}  // namespace lab
