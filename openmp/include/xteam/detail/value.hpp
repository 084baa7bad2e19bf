// The accumulator for a trivially copyable value of a known type.

#ifndef XTEAM_DETAIL_VALUE_HPP
#define XTEAM_DETAIL_VALUE_HPP

#include "team.hpp"

namespace xteam::detail {

/// A value padded to whole words.
template <class T> struct as_words {
  static constexpr uint32_t count =
      (sizeof(T) + sizeof(uint32_t) - 1) / sizeof(uint32_t);
  uint32_t words[count] = {};

  XTEAM_DEVICE explicit as_words(const T &value) {
    __builtin_memcpy(words, &value, sizeof(T));
  }
  XTEAM_DEVICE void copy_to(T &value) const {
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  }
};

/// The value of lane `source`. All lanes of `mask`, which holds it, must call.
template <class T>
XTEAM_DEVICE T shuffle_value(lane_mask mask, T value, uint32_t source) {
  as_words<T> moved(value);
  shuffle_words(moved.words, moved.words, moved.count, mask, source);
  moved.copy_to(value);
  return value;
}

/// `combine(left, right)` returns the combined value. Only the grid step needs
/// `slots`.
template <class T, class Combine> struct value_accumulator {
  T value;
  Combine combine;
  T *slots = nullptr;

  XTEAM_DEVICE void pull(pull_step step) {
    const T other = shuffle_value(step.mask, value, step.source());
    if (step.combines)
      value = combine(value, other);
  }
  XTEAM_DEVICE void gather(place team, uint32_t waves) {
    as_words<T> moved(value);
    gather_words(moved.words, moved.count, team, waves);
    moved.copy_to(value);
  }
  XTEAM_DEVICE void store(uint32_t slot) { slots[slot] = value; }
  XTEAM_DEVICE void load(uint32_t slot) { value = slots[slot]; }
  XTEAM_DEVICE void combine_with(uint32_t slot) {
    value = combine(value, slots[slot]);
  }
};

} // namespace xteam::detail

#endif
