// The accumulator for a trivially copyable value of a known type.
//
// In OpenMP, clang moves a local variable whose address is taken to the heap,
// but leaves a temporary alone. So the headers hold such values by rvalue
// reference.

#ifndef XTEAM_DETAIL_VALUE_HPP
#define XTEAM_DETAIL_VALUE_HPP

#include "team.hpp"

namespace xteam::detail {

template <class T> XTEAM_DEVICE T from_words(const word *words) {
  return __builtin_bit_cast(
      T, *reinterpret_cast<const char (*)[sizeof(T)]>(words));
}

/// A value padded to whole words.
template <class T> struct as_words {
  static_assert(__is_trivially_copyable(T),
                "values move between threads as bytes");
  static constexpr uint32_t count =
      (sizeof(T) + sizeof(uint32_t) - 1) / sizeof(uint32_t);
  uint32_t words[count] = {};

  XTEAM_DEVICE explicit as_words(const T &value) {
    __builtin_memcpy(words, &value, sizeof(T));
#if XTEAM_ON_GPU && defined(__NVPTX__)
    // If half of a double is stored straight from its register, ptxas converts
    // the number. Plain clang has no xteam-float-bits to prevent that.
    for (uint32_t i = 0; i < count; ++i)
      asm("or.b32 %0, %1, 0;" : "=r"(words[i]) : "r"(words[i]));
#endif
  }
};

/// The value of lane `source`. All lanes of `mask`, which holds it, must call.
template <class T>
XTEAM_DEVICE T shuffle_value(lane_mask mask, T value, uint32_t source) {
  auto &&moved = as_words<T>(value);
  shuffle_words(moved.words, moved.words, moved.count, mask, source);
  return from_words<T>(moved.words);
}

/// The value that a step pulls; anything in a lane that does not combine.
template <class T> XTEAM_DEVICE T pull_value(T value, pull_step step) {
#if XTEAM_ON_GPU && defined(__NVPTX__)
  // A shuffle by a distance needs no lane number worked out.
  auto &&moved = as_words<T>(value);
  for (uint32_t i = 0; i < moved.count; ++i)
    moved.words[i] = __nvvm_shfl_sync_down_i32(static_cast<uint32_t>(step.mask),
                                               moved.words[i], step.distance,
                                               lane_count() - 1);
  return from_words<T>(moved.words);
#else
  return shuffle_value(step.mask, value, step.source());
#endif
}

/// Whether the combiner may be given any bits at all, if its result is dropped.
template <class T, class Combine> inline constexpr bool takes_any_bits = false;

/// `combine(left, right)` returns the combined value. Only the grid step needs
/// `slots`.
template <class T, class Combine> struct value_accumulator {
  T value;
  Combine combine;
  T *slots = nullptr;

  XTEAM_DEVICE void pull(pull_step step) {
    T &&other = pull_value(value, step);
    if (step.combines || (takes_any_bits<T, Combine> && step.is_full))
      value = combine(value, other);
  }
  XTEAM_DEVICE void gather(place team, uint32_t waves) {
    auto &&moved = as_words<T>(value);
    gather_words(moved.words, moved.count, team, waves);
    value = from_words<T>(moved.words);
  }
  XTEAM_DEVICE void store(uint32_t slot) {
    T &&target = static_cast<T &&>(slots[slot]);
    target = value;
  }
  XTEAM_DEVICE void load(uint32_t slot) { value = T(slots[slot]); }
  XTEAM_DEVICE void combine_with(uint32_t slot) {
    T &&other = T(slots[slot]);
    value = combine(value, other);
  }
};

} // namespace xteam::detail

#endif
