// A thread's part of a few neighbouring columns of a matrix.
#pragma once

#include <reduction_lab/detail/arch/cache.cuh>
#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::detail {

template <unsigned Bytes>
using UnitOf = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<
        Bytes == 8, uint2,
        std::conditional_t<Bytes == 4, unsigned,
                           std::conditional_t<Bytes == 2, unsigned short, unsigned char>>>>;

// How many neighbouring results a thread can take, if their accumulators may fill `bytes`.
template <typename Reducer>
constexpr unsigned width_within(std::size_t bytes) {
  unsigned results = kVectorLength<InputOf<Reducer>>;
  while (results > 1 && results * sizeof(AccumulatorOf<Reducer>) > bytes) results /= 2;
  return results;
}

// With these limits, a thread's accumulators and loads together fit 64 registers.
inline constexpr unsigned kColumnAccumulatorBytes = 32;
template <typename Reducer>
constexpr unsigned column_load_bytes() {
  using Element = InputOf<Reducer>;
  const bool needs_room = sizeof(Element) == 8 || (kIsHalf<Element> && kIgnoresIndex<Reducer>);
  return kIsCostlyToCombine<Reducer> && needs_room ? 64 : 128;
}
template <typename Reducer>
inline constexpr unsigned kMaxColumnLoads = kIgnoresIndex<Reducer> ? 32 : 16;

template <typename Reducer>
class NeighbouringColumns {
  using Element = InputOf<Reducer>;

 public:
  static constexpr unsigned kWidth = width_within<Reducer>(kColumnAccumulatorBytes);
  static constexpr unsigned kBytes = kWidth * sizeof(Element);
  static constexpr unsigned kLoads =
      std::min(column_load_bytes<Reducer>() / kBytes, kMaxColumnLoads<Reducer>);
  // A last, incomplete batch of loads is lifted this many at a time, and then one by one.
  static constexpr unsigned kPart = kLoads / 4;

  AccumulatorOf<Reducer> results[kWidth];

  __device__ explicit NeighbouringColumns(const Reducer& reducer) {
    for (auto& result : results) result = detail::identity_of(reducer);
  }

  // Takes every `lanes`th row from `row` on, as far as `end`.
  __device__ __forceinline__ void add(const Reducer& reducer, const Element* top,
                                      std::int64_t row_stride, unsigned row, unsigned lanes,
                                      unsigned end) {
    const std::int64_t apart = lanes * row_stride * std::int64_t{sizeof(Element)};
    auto address = reinterpret_cast<std::uintptr_t>(top + row * row_stride);
    Unit loaded[kLoads] = {};
    const auto load = [&](auto is_inside) {
#pragma unroll
      for (unsigned k = 0; k < kLoads; ++k, address += apart) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (is_inside(k)) loaded[k] = PlainLoad{}(reinterpret_cast<const Unit*>(address));
      }
    };
    const auto is_before_end = [&](unsigned k) { return k * lanes < end - row; };
    // A struct is combined once for a whole batch. A number is cheap enough to combine under a
    // predicate, so one loop serves its incomplete batch too.
    if constexpr (kIsCostlyToCombine<Reducer>) {
#pragma unroll 1
      for (; row + (kLoads - 1) * lanes < end; row += kLoads * lanes) {
        load([](unsigned) { return true; });
        add_first<kLoads>(reducer, loaded, row, lanes);
      }
      if (row >= end) return;
      for (Unit& unit : loaded) unit = {};  // or the old values would stay in registers
      load(is_before_end);
      add_parts<kPart, kLoads>(reducer, loaded, row, lanes, end);
      add_parts<1, kPart>(reducer, loaded, row, lanes, end);
    } else {
#pragma unroll 1
      for (; row < end; row += kLoads * lanes) {
        load(is_before_end);
#pragma unroll
        for (unsigned i = 0; i < kWidth; ++i) {
          auto batch = reducer.lift(element(loaded[0], i), row);
#pragma unroll
          for (unsigned k = 1; k < kLoads; ++k) {
            if (!is_before_end(k)) continue;
            batch = reducer.combine(batch, reducer.lift(element(loaded[k], i), row + k * lanes));
          }
          results[i] = reducer.combine(results[i], batch);
        }
      }
    }
  }

 private:
  using Unit = UnitOf<kBytes>;
  struct Unpacked {
    Element at[kWidth];
  };

  static __device__ __forceinline__ Element element(Unit unit, unsigned i) {
    return detail::bit_cast<Unpacked>(unit).at[i];
  }

  template <unsigned Count>
  __device__ __forceinline__ void add_first(const Reducer& reducer, const Unit* loaded,
                                            unsigned row, unsigned lanes) {
#pragma unroll
    for (unsigned i = 0; i < kWidth; ++i) {
      Element values[Count];
#pragma unroll
      for (unsigned k = 0; k < Count; ++k) values[k] = element(loaded[k], i);
      if constexpr (Count == 1) {
        results[i] = reducer.combine(results[i], reducer.lift(values[0], row));
      } else {
        results[i] = reducer.combine(results[i], detail::lift_all(reducer, values, row, lanes));
      }
    }
  }

  // Adds `Count` of the first `Held` loads at a time, for as long as that many are left.
  // The loop moves the loads up instead of being unrolled, which keeps its code short.
  template <unsigned Count, unsigned Held>
  __device__ __forceinline__ void add_parts(const Reducer& reducer, Unit (&loaded)[kLoads],
                                            unsigned& row, unsigned lanes, unsigned end) {
#pragma unroll 1
    for (; row + (Count - 1) * lanes < end; row += Count * lanes) {
      add_first<Count>(reducer, loaded, row, lanes);
#pragma unroll
      for (unsigned k = Count; k < Held; ++k) loaded[k - Count] = loaded[k];
    }
  }
};

}  // namespace reduction_lab::detail
