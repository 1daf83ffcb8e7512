#include "harness/data/buffers.hpp"

namespace lab {
namespace {

constexpr std::size_t kGuardBytes = 16384;
constexpr int kGuardByte = 0x7b;  // large and finite in every element type

}  // namespace

Buffers::Buffers(std::size_t input_bytes, std::size_t workspace_bytes, Placement placement,
                 std::uint64_t seed, std::size_t output_bytes)
    : placement_(placement),
      random_(seed),
      input_(place(input_bytes, 4096, 512)),
      workspace_(place(workspace_bytes, 256, 4096)),
      output_(place(std::max(output_bytes, kMinOutputBytes), 256, 4096)) {}

char* Buffers::place(std::size_t bytes, std::size_t alignment, std::size_t places) {
  const bool exact = placement_ == Placement::exact;
  const std::size_t before = exact ? 0 : alignment * (random_() % places);
  owned_.push_back(allocate(before + bytes + (exact ? 0 : kGuardBytes)));
  return static_cast<char*>(owned_.back().get()) + before;
}

Call Buffers::load(const Contents& contents, std::size_t offset) {
  char* start = input_ + offset * size_of(contents.dtype);
  if (held_ && held_->first.with_change(contents.change).key() == contents.key() &&
      held_->second == offset) {
    change_values(start, held_->first.change, contents, stream_.get());
  } else {
    fill(start, contents, stream_.get());
    if (placement_ == Placement::guarded) {
      char* end = start + contents.n * size_of(contents.dtype);
      check(cudaMemsetAsync(end, kGuardByte, kGuardBytes, stream_.get()));
      if (offset > 0) check(cudaMemsetAsync(input_, kGuardByte, start - input_, stream_.get()));
    }
  }
  held_ = {contents, offset};
  return {start, output_, workspace_, stream_.get()};
}

}  // namespace lab
