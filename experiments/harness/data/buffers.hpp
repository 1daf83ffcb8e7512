// The memory and the stream that a reduction works on.
//
// Timed cases share one set, so the two sides of a comparison see the same addresses and a study
// needs no more memory than its largest case. The input is made again whenever it has to change.
#pragma once

#include <random>

#include "harness/data/inputs.hpp"
#include "harness/kernel.hpp"

namespace lab {

enum class Placement : std::uint8_t {
  exact,    // no byte to spare, so compute-sanitizer sees any stray access
  guarded,  // poison follows the input, and every buffer starts at a seeded distance
};

class Buffers {
 public:
  Buffers(std::size_t input_bytes, std::size_t workspace_bytes, Placement placement,
          std::uint64_t seed, std::size_t output_bytes = kMinOutputBytes);

  // Puts `contents` at `offset` elements into the input, unless they are there already.
  Call load(const Contents& contents, std::size_t offset);
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  void forget_input() { held_.reset(); }

  static constexpr std::size_t kMinOutputBytes = 16;  // a value and an index
  // More than any placement adds to the bytes asked for.
  static constexpr std::size_t kSlackBytes = std::size_t{16} << 20;

 private:
  char* place(std::size_t bytes, std::size_t alignment, std::size_t places);

  Placement placement_;
  std::mt19937_64 random_;
  std::vector<Memory> owned_;
  Stream stream_ = make_stream();
  char* input_;
  char* workspace_;
  char* output_;
  std::optional<std::pair<Contents, std::size_t>> held_;
};

}  // namespace lab
