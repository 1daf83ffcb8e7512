// The tensor calls that compare, and a user's reducer. It prints how many results it has checked.
#include <cstdio>

#include "../tensors/checks.cuh"

int main() try {
  using namespace tensors;
  check_operation<Min<Nan::skip>, float, float>(false);
  check_operation<Max<Nan::propagate>, float, float>(false);
  check_operation<MinMax<Nan::propagate>, __nv_bfloat16, __nv_bfloat16>(false);
  check_operation<AbsMax<Nan::skip>, float, float>(false);
  check_operation<ArgMin<Nan::skip>, float, std::int64_t>(false);
  check_operation<ArgMax<Nan::propagate>, __nv_bfloat16, std::int64_t>(false);
  check_operation<Checksum, float, std::int64_t>(false);
  check_batch_invariance<SumOfCubes, float, float>();
  check_other_layouts();
  check_plans_of_extreme_layouts();
  check_bad_arguments();
  std::printf("%ld\n", results_checked);
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
