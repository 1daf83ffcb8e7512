// From a number to a place: within a box, and among the boxes of a tensor.
#pragma once

#include <reduction_lab/detail/box/box.hpp>

namespace reduction_lab::detail {

// Counts through some sides of a box, the first one fastest. A box is small, so a division is one
// multiplication of 32 bits.
//
// To get a side's index back in Place::marked, give that side a `mark` of 1. A second side takes a
// higher power of two, which puts its index in the upper bits.
class BoxWalk {
 public:
  struct Place {
    int shared;          // the indices times the pitches
    std::int64_t other;  // the indices times the strides
    unsigned marked;     // the indices times the marks
  };

  void add(unsigned size, int pitch, std::int64_t stride, unsigned mark = 0) {
    if (size == 1) return;
    if (positions_ > 1) inner_[inner_rank_++] = outer_;
    outer_ = {size, ~0U / size + 1, pitch, mark, stride};
    positions_ *= size;
  }

  __host__ __device__ unsigned positions() const { return positions_; }

  __device__ __forceinline__ Place place_of(unsigned position) const {
    Place place{0, 0, 0};
    const auto advance = [&](const Step& step, unsigned index) {
      place.shared += static_cast<int>(index) * step.pitch;
      place.other += index * step.stride;
      place.marked += index * step.mark;
    };
    const auto divide = [&](const Step& step) {
      const unsigned quotient = __umulhi(position, step.reciprocal);
      advance(step, position - quotient * step.size);
      position = quotient;
    };
    if (inner_rank_ > 0) {
      divide(inner_[0]);
#pragma unroll 1
      for (int side = 1; side < inner_rank_; ++side) divide(inner_[side]);
    }
    advance(outer_, position);
    return place;
  }

 private:
  struct Step {
    unsigned size;
    unsigned reciprocal;
    int pitch;
    unsigned mark;
    std::int64_t stride;
  };
  unsigned positions_ = 1;
  int inner_rank_ = 0;
  Step outer_{};
  Step inner_[kMaxBoxRank] = {};
};

// Shares the places of some sides among a block's threads. A thread finds a place by division only
// to start, and then strides along one side.
class Sweep {
 public:
  Sweep() = default;

  // `for_each_side` calls its argument with the extent, pitch and stride of each, the fastest
  // first.
  template <typename ForEachSide>
  Sweep(unsigned threads, const ForEachSide& for_each_side) {
    unsigned inside = 1;
    unsigned chosen = 0;  // the places inside the side on which a thread has the most turns
    for_each_side([&](unsigned extent, int pitch, std::int64_t stride) {
      const unsigned lanes = std::clamp(threads / inside, 1U, extent);
      if (extent > 1 && extent * lanes_ >= extent_ * lanes) {
        chosen = inside, extent_ = extent, lanes_ = lanes;
        pitch_ = static_cast<int>(lanes) * pitch, stride_ = lanes * stride;
      }
      inside *= extent;
    });
    inside = 1;
    for_each_side([&](unsigned extent, int pitch, std::int64_t stride) {
      const bool is_chosen = extent > 1 && inside == chosen;
      starts_.add(is_chosen ? lanes_ : extent, pitch, stride, is_chosen);
      inside *= extent;
    });
  }

  __device__ __forceinline__ BoxWalk::Place first_place() const {
    return starts_.place_of(threadIdx.x);
  }

  // Calls `visit` with `shared` and `other`, each moved to one of this thread's places. `place` is
  // what first_place gave.
  template <typename Shared, typename Other, typename Visit>
  __device__ __forceinline__ void for_each(BoxWalk::Place place, Shared shared, Other other,
                                           const Visit& visit) const {
    unsigned start = threadIdx.x;
    if (start >= starts_.positions()) return;
#pragma unroll 1
    for (;;) {
      Shared at = shared + place.shared;
      Other also = other + place.other;
      unsigned index = place.marked;
#pragma unroll 1
      do {
        visit(at, also);
        at += pitch_, also += stride_, index += lanes_;
      } while (index < extent_);
      start += blockDim.x;
      if (start >= starts_.positions()) return;
      place = starts_.place_of(start);
    }
  }

 private:
  unsigned extent_ = 1;
  unsigned lanes_ = 1;
  int pitch_ = 0;
  std::int64_t stride_ = 0;
  BoxWalk starts_;
};

// Counts through the boxes along the kept axes, or along the reduced ones.
class Tiling {
 public:
  struct Origin {
    std::int64_t input;   // in bytes
    std::int64_t output;  // or the index of the first element
    unsigned overlaps;    // for each marked side, how many indices an earlier box has covered
  };

  // A side's overlap is multiplied by its `mark`.
  void add(const Side& side, unsigned mark = 0) {
    if (side.extent == side.size) return;
    const std::uint64_t boxes = side.boxes();
    if (boxes_ > 1) inner_[inner_rank_++] = outer_;
    const auto last = static_cast<unsigned>(boxes - 1);
    outer_ = {side.extent * side.stride,
              side.extent * side.output_stride,
              side.stride,
              side.output_stride,
              last,
              static_cast<unsigned>((std::uint64_t{1} << 32) / boxes),
              static_cast<int>(side.size - boxes * side.extent),
              mark};
    boxes_ *= boxes;
  }

  bool is_countable() const { return boxes_ <= INT32_MAX; }
  __host__ __device__ unsigned boxes() const { return static_cast<unsigned>(boxes_); }

  __device__ __forceinline__ Origin origin_of(unsigned box) const {
    Origin origin{0, 0, 0};
    const auto advance = [&](const Cut& cut, unsigned part) {
      origin.input += part * cut.input;
      origin.output += part * cut.output;
      if (part != cut.last) return;
      origin.input += cut.moved * cut.stride;
      origin.output += cut.moved * cut.output_stride;
      origin.overlaps -= cut.moved * cut.mark;
    };
#pragma unroll 1
    for (int axis = 0; axis < inner_rank_; ++axis) {
      const Cut& cut = inner_[axis];
      unsigned quotient = __umulhi(box, cut.reciprocal);  // or one too few
      quotient += box - quotient * (cut.last + 1) > cut.last;
      advance(cut, box - quotient * (cut.last + 1));
      box = quotient;
    }
    advance(outer_, box);
    return origin;
  }

 private:
  struct Cut {
    std::int64_t input;  // from one box to the next
    std::int64_t output;
    std::int64_t stride;
    std::int64_t output_stride;
    unsigned last;
    unsigned reciprocal;
    int moved;  // the indices by which the last box is moved
    unsigned mark;
  };
  std::uint64_t boxes_ = 1;
  int inner_rank_ = 0;
  Cut outer_{};
  Cut inner_[kMaxRank - 1] = {};
};

}  // namespace reduction_lab::detail
