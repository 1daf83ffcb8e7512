// The tensor calls that add. It prints how many results it has checked.
#include <cstdio>

#include "../tensors/checks.cuh"

int main() try {
  using namespace tensors;
  check_operation<Sum, __nv_bfloat16, float>(false);
  check_operation<Sum, std::int8_t, std::int64_t>(false);
  check_operation<Mean, float, float>(false);
  check_operation<Norm, __nv_bfloat16, __nv_bfloat16>(false);
  check_operation<Norm, double, double>(false);
  check_operation<VarMean, float, float>(false);
  check_operation<LogSumExp, __nv_bfloat16, float>(false);
  check_batch_invariance<VarMean, float, float>();
  check_batch_invariance<LogSumExp, __nv_bfloat16, float>();
  check_batch_invariance<Norm, float, float>();
  check_batch_invariance<Mean, float, float>();
  std::printf("%ld\n", results_checked);
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
