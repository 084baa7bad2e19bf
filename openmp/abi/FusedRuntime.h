// What the plugin and the device runtime agree on beyond function signatures.

#ifndef XTEAM_ABI_FUSEDRUNTIME_H
#define XTEAM_ABI_FUSEDRUNTIME_H

#include <stdint.h>

namespace xteam::abi {

/// A group is the threads that stand for one of the program's teams. Its width
/// is a power of two that fits a wave and divides the team size, or this.
inline constexpr uint32_t WholeTeam = 0;

inline constexpr uint32_t WidestWave = 64;

enum class Division : uint32_t {
  Unsigned,
  Signed,
  /// The dividend is below 2^32 - 1 and the divisor is positive.
  Narrow,
};

/// Every integer operator but the product becomes one of these, with the
/// identity zero, once its values are XORed with its own identity.
enum class BinOperation : uint32_t { Add, Or, Xor, UnsignedMax };

/// An exact sum is two unsigned fixed-point numbers, one for each sign, whose
/// digit 0 starts at the smallest double. A type needs only some digits.
struct DigitRange {
  uint32_t First;
  uint32_t Count;
};
/// Both have room for 2^64 terms of the largest size.
inline constexpr DigitRange DoubleDigits{0, 68};
inline constexpr DigitRange FloatDigits{28, 12};

/// The digits that one value can touch.
inline constexpr uint32_t ValueDigits = 3;

/// Words for `Bins` exact sums in global memory, where each has a state word.
constexpr uint64_t globalSumWords(uint64_t Bins, uint32_t Digits) {
  return Bins * (2 * Digits + 1);
}

/// Words for a window of `Digits` in shared memory, and one for its position.
constexpr uint64_t sharedSumWords(uint64_t Bins, uint32_t Digits,
                                  uint32_t Copies) {
  return Bins * 2 * Digits * Copies + 1;
}

} // namespace xteam::abi

#endif
