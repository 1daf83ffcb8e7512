// Choosing the kernel for a tensor's layout.
#pragma once

#include <reduction_lab/detail/kernels/boxes.cuh>
#include <reduction_lab/detail/kernels/columns.cuh>
#include <reduction_lab/detail/kernels/pieces.cuh>
#include <reduction_lab/detail/kernels/rows.cuh>
#include <reduction_lab/detail/outputs.cuh>

namespace reduction_lab::detail {

// Like DenseRows, for rows that lie anywhere.
template <typename AnyReducer, typename Outputs>
struct TensorRows {
  using Reducer = AnyReducer;
  using Element = InputOf<Reducer>;
  const Element* input;
  Outputs outputs;
  std::size_t length;
  std::size_t first;  // of the rows in this launch
  unsigned count;
  Reducer reducer;
  Walk kept;

  TensorRows slice(std::size_t from, unsigned rows) const {
    return {input, outputs, length, from, rows, reducer, kept};
  }
  bool are_aligned() const {
    return detail::is_aligned(input, sizeof(Vector)) &&
           kept.keeps_alignment(kVectorLength<Element>);
  }
  __device__ const Element* start(unsigned row) const {
    return input + kept.offsets_of(first + row).input;
  }
  __device__ void store(unsigned row, OutputOf<Reducer> result) const {
    outputs.store(kept.offsets_of(first + row).output, result);
  }
};

// Whether the first axis of `along` can be loaded `length` elements at a time.
template <typename T>
bool has_vectors(const Layout<T>& layout, const Walk& along, const Walk& other, unsigned length) {
  return along.at[0].stride == 1 && along.at[0].size % length == 0 &&
         along.keeps_alignment(length, 1) && other.keeps_alignment(length) &&
         detail::is_aligned(layout.input, length * sizeof(T));
}

template <typename Reducer, typename Outputs>
static cudaError_t reduce_tensor(void* workspace, std::size_t bytes,
                                 const TensorView<InputOf<Reducer>>& input, Outputs outputs,
                                 const Axes& axes, const Reducer& reducer, cudaStream_t stream) {
  require_reducer<Reducer>();
  const auto layout = detail::simplify(input, axes, kIgnoresIndex<Reducer>);
  if (!layout) return cudaErrorInvalidValue;
  const Walk& kept = layout->kept;
  const Walk& reduced = layout->reduced;
  const std::size_t results = kept.positions();
  const std::size_t length = reduced.positions();
  const Extent space = workspace_extent(workspace, bytes, kWorkspaceBytes);
  if (!are_usable({layout->memory},
                  {space, outputs.first_extent(results), outputs.second_extent(results)})) {
    return cudaErrorInvalidValue;
  }
  if (results == 0) return cudaSuccess;

  if (layout->is_rows() && !row_suits_boxes<Reducer>(length)) {
    const TensorRows<Reducer, Outputs> rows{layout->input, outputs, length, 0, 0, reducer, kept};
    return detail::launch_rows(row_shape<Reducer>(length), workspace, rows, results, stream);
  }
  if constexpr (kFitsColumns<Reducer>) {
    const ColumnWork work = column_work<Reducer>(*layout);
    if (!layout->is_rows() && reduced.rank == 1 && kept.rank <= 2 &&
        detail::has_vectors(*layout, kept, reduced, work.width) && suits_columns(work)) {
      return detail::launch_columns(column_shape(work), workspace, *layout, outputs, reducer,
                                    stream);
    }
  }
  if (detail::has_vectors(*layout, reduced, kept, kVectorLength<InputOf<Reducer>>) &&
      detail::suits_pieces(*layout)) {
    return detail::launch_pieces(workspace, *layout, outputs, reducer, stream);
  }
  return detail::launch_boxes(workspace, *layout, outputs, reducer, stream);
}

}  // namespace reduction_lab::detail
