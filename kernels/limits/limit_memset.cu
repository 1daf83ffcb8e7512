// How fast cudaMemset writes. It sets as many bytes of the workspace as the input has.
#include "common/launch.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  require(!problem.block && !problem.grid && !problem.fill,
          "the driver chooses its block sizes and grids");
  require(problem.n <= std::size_t{1} << 31, "n is at most 2^31");
  constexpr unsigned char kByte = 0x5a;  // the workspace starts as zeros, so this shows
  const std::size_t bytes = std::max<std::size_t>(problem.n * sizeof(T), 1);
  Plan made;
  made.workspace_bytes = bytes;
  made.run = [=](const Call& call) {
    check(cudaMemsetAsync(call.workspace, kByte, bytes, call.stream));
  };
  made.verify = [=](const Call& call) {
    const auto last = read_back<unsigned char>(static_cast<char*>(call.workspace) + bytes - 1);
    return last == kByte ? Finding{} : Finding{"wrong", "the last byte was not set"};
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, OnlyI32)

}  // namespace lab
