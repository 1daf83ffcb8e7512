// For `tuned` and its ablations, each of which changes one idea and keeps the library's rest.
#pragma once

#include <reduction_lab/reduce.cuh>

#include "common/library.cuh"

namespace lab {

namespace library = reduction_lab::detail;
namespace reducers = reduction_lab::reducers;
using reduction_lab::DeviceReduce;

inline library::Tuning overridden(library::Tuning tuning, const Problem& problem) {
  tuning.threads = problem.parameter("threads", tuning.threads);
  tuning.max_blocks = problem.parameter("blocks", tuning.max_blocks);
  require(library::is_valid(tuning),
          "it takes 128, 256, 512 or 1024 threads, and at most 32768 blocks "
          "(16384 of 128 threads, or 8 as a cluster)");
  return tuning;
}

// The table's choice for this size, with whatever the case overrides.
inline library::Tuning tuning_of(const Problem& problem, bool with_clusters = true) {
  library::Tuning tuning = library::tuning_for(architecture(), problem.n * size_of(problem.dtype));
  const bool has_clusters = usable_architecture() >= library::kClusterArchitecture;
  tuning.cluster = with_clusters && REDUCTION_LAB_CLUSTERS &&
                   problem.parameter("cluster", tuning.cluster && has_clusters);
  if (tuning.cluster) require_architecture(library::kClusterArchitecture);
  return overridden(tuning, problem);
}

template <typename T>
struct Variant {
  library::Shape shape;
  cudaStream_t stream;
  library::Input<T> input;
  WideSum<T>* output;
  library::Workspace* workspace;
};

// An ablation is of one group of blocks, or with two `Levels` of several, on aligned input.
// Anything else goes to the library.
template <typename T, int Levels = 1, typename Enqueue>
Plan plan_variant(const Problem& problem, Enqueue enqueue) {
  require(problem.op == Op::sum, "it only sums");
  const library::Tuning tuning = tuning_of(problem, false);
  const library::Shape shape = library::shape_for(tuning, problem.n * sizeof(T));
  Plan made = library_plan<T>(problem);
  made.workspace_bytes = library::kWorkspaceBytes;
  made.run = [=](const Call& call) {
    const auto* input = static_cast<const T*>(call.input);
    auto* output = static_cast<WideSum<T>*>(call.output);
    if (shape.blocks == 1 || (shape.blocks > shape.threads) != (Levels == 2) ||
        !library::is_aligned(input, sizeof(library::Vector))) {
      return check(library::launch<reducers::Sum<T>>(tuning, call.workspace, input, output,
                                                     problem.n, call.stream));
    }
    enqueue(Variant<T>{shape, call.stream, library::divide_input(input, problem.n, shape), output,
                       static_cast<library::Workspace*>(call.workspace)});
  };
  return made;
}

template <typename T, int Levels = 1>
Plan plan_one_launch(const Problem& problem,
                     void (*kernel)(library::Input<T>, WideSum<T>*, library::Workspace*)) {
  return plan_variant<T, Levels>(problem, [=](const Variant<T>& at) {
    kernel<<<at.shape.blocks, at.shape.threads, 0, at.stream>>>(at.input, at.output, at.workspace);
  });
}

using Sum = reducers::Sum<float>;

template <typename Reducer, typename Load = library::PlainLoad>
__device__ auto thread_sum(const library::Input<typename Reducer::Input>& input, Load load = {}) {
  const library::ReduceAgent<Reducer> agent{};
  return agent.template thread_reduce<true, library::kItemsPerThread>(input, load);
}

// For the finishes that keep plain sums in the workspace.
__host__ __device__ inline float* plain_sums(library::Workspace* workspace) {
  return reinterpret_cast<float*>(workspace->of_blocks);
}

__device__ inline float reduce_plain_sums(library::Workspace* workspace, unsigned count) {
  float sum = Sum{}.identity();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
    sum += __ldcg(plain_sums(workspace) + i);
  return library::block_reduce(Sum{}, sum);
}

}  // namespace lab
