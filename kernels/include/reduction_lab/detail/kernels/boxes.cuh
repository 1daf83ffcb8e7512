// Choosing between the two kernels that take any layout.
#pragma once

#include <reduction_lab/detail/kernels/long_boxes.cuh>
#include <reduction_lab/detail/kernels/short_boxes.cuh>

namespace reduction_lab::detail {

template <typename Reducer, typename Outputs>
static cudaError_t launch_boxes(void* workspace, const Layout<InputOf<Reducer>>& layout,
                                Outputs outputs, const Reducer& reducer, cudaStream_t stream) {
  return layout.reduced.positions() <= kMaxShortLength
             ? detail::launch_short_boxes(layout, outputs, reducer, stream)
             : detail::launch_long_boxes(workspace, layout, outputs, reducer, stream);
}

}  // namespace reduction_lab::detail
