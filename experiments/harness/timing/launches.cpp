#include "harness/timing/launches.hpp"

namespace lab {

namespace {

// Null if the call cannot be captured, and then `error` says why.
Graph try_capturing(const Plan& plan, const Call& call, cudaError_t& error) {
  check(cudaStreamBeginCapture(call.stream, cudaStreamCaptureModeGlobal));
  std::exception_ptr thrown;
  try {
    plan.run(call);
  } catch (const std::runtime_error&) {
    thrown = std::current_exception();
  }
  cudaGraph_t graph = nullptr;
  error = cudaStreamEndCapture(call.stream, &graph);
  if (error == cudaSuccess && thrown) std::rethrow_exception(thrown);
  if (error != cudaSuccess) static_cast<void>(cudaGetLastError());
  return Graph(error == cudaSuccess ? graph : nullptr);
}

}  // namespace

Launches describe_launches(const Plan& plan, const Call& call) {
  Launches launches;
  const auto output = read_back<std::uint64_t>(call.output);
  cudaError_t error = cudaSuccess;
  const Graph graph = try_capturing(plan, call, error);
  check(cudaDeviceSynchronize());
  // A captured call has not run, so whatever it has done was done on another stream.
  if (error == cudaErrorStreamCaptureUnjoined || output != read_back<std::uint64_t>(call.output)) {
    launches.escape = "it launches on a stream of its own, which call.stream does not wait for";
  } else if (!graph) {
    launches.escape = "it uses the default stream, allocates or synchronises";
  }
  if (!graph) return launches;

  std::size_t count = 0;
  check(cudaGraphGetNodes(graph.get(), nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) check(cudaGraphGetNodes(graph.get(), nodes.data(), &count));

  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    check(cudaGraphNodeGetType(node, &type));
    if (type == cudaGraphNodeTypeMemset) {
      cudaMemsetParams set{};
      check(cudaGraphMemsetNodeGetParams(node, &set));
      launches.memset_bytes += set.width * set.height * set.elementSize;
    }
    if (type != cudaGraphNodeTypeKernel || launches.count++ > 0) continue;
    cudaKernelNodeParams kernel{};
    check(cudaGraphKernelNodeGetParams(node, &kernel));
    launches.function = kernel.func;
    launches.grid = kernel.gridDim.x;
    launches.block = kernel.blockDim.x;
    const unsigned threads = kernel.blockDim.x * kernel.blockDim.y * kernel.blockDim.z;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &launches.resident_blocks, kernel.func, static_cast<int>(threads), kernel.sharedMemBytes));
#if CUDART_VERSION >= 12030
    const char* name = nullptr;
    check(cudaFuncGetName(&name, kernel.func));
    launches.entry = name;
#endif
  }
  return launches;
}

}  // namespace lab
