// The usual combiners. Any callable `T(T left, T right)` will do, but with
// these a wave of 32-bit integers takes one instruction on sm_80 and later.

#ifndef XTEAM_COMBINERS_HPP
#define XTEAM_COMBINERS_HPP

#include "detail/value.hpp"

namespace xteam {

struct plus {
  template <class T> constexpr T operator()(const T &a, const T &b) const {
    return a + b;
  }
};

/// Of equal or unordered values, both keep the left one.
struct minimum {
  template <class T> constexpr T operator()(const T &a, const T &b) const {
    return b < a ? b : a;
  }
};

struct maximum {
  template <class T> constexpr T operator()(const T &a, const T &b) const {
    return a < b ? b : a;
  }
};

namespace detail {

template <class T>
inline constexpr bool takes_any_bits<T, plus> = __is_floating_point(T);
template <class T>
inline constexpr bool takes_any_bits<T, minimum> = __is_arithmetic(T);
template <class T>
inline constexpr bool takes_any_bits<T, maximum> = __is_arithmetic(T);

#if XTEAM_ON_GPU && defined(__NVPTX__) && __CUDA_ARCH__ >= 800

// These operations are exact, so leaving the tree cannot change a bit.
#define XTEAM_WAVE_INSTRUCTION(T, Combine, identity, instruction)              \
  XTEAM_DEVICE void reduce_lanes(value_accumulator<T, Combine> &accumulator,   \
                                 lane_group group, uint32_t count,             \
                                 uint32_t spacing = 1) {                       \
    if (group.width < lane_count() || spacing > 1)                             \
      return reduce_lanes<>(accumulator, group, count, spacing);               \
    accumulator.value = __nvvm_redux_sync_##instruction(                       \
        group.lane < count ? accumulator.value : identity,                     \
        static_cast<uint32_t>(group.mask));                                    \
  }
XTEAM_WAVE_INSTRUCTION(int32_t, plus, 0, add)
XTEAM_WAVE_INSTRUCTION(int32_t, minimum, INT32_MAX, min)
XTEAM_WAVE_INSTRUCTION(int32_t, maximum, INT32_MIN, max)
XTEAM_WAVE_INSTRUCTION(uint32_t, plus, 0, add)
XTEAM_WAVE_INSTRUCTION(uint32_t, minimum, UINT32_MAX, umin)
XTEAM_WAVE_INSTRUCTION(uint32_t, maximum, 0, umax)
#undef XTEAM_WAVE_INSTRUCTION

#endif

} // namespace detail
} // namespace xteam

#endif
