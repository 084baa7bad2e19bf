// What the plugin and the two libraries agree on: the functions of Runtime.def,
// and the types and constants that they take.

#ifndef XTEAM_ABI_RUNTIME_H
#define XTEAM_ABI_RUNTIME_H

#include "KernelPlan.h"
#include "Limits.h"
#include "Offload.h"
#include "ReducedItems.h"

#include <stddef.h>

namespace xteam::abi {

/// What the optimiser may assume of a call.
enum class Effect {
  /// The result depends on the arguments and the thread alone.
  None,
  /// As None, but some arguments are not allowed, so it cannot run on a guess.
  MayTrap,
  /// Only reads what the arguments point to.
  ReadsArguments,
  /// Touches only what the arguments point to.
  Arguments,
  /// Meets other threads.
  Collective,
  /// Nothing is assumed.
  Any,
};

/// The runtime moves records and keeps bins in words of this size.
inline constexpr uint32_t WordBytes = sizeof(uint32_t);

using CombineFunction = void(uint32_t *Left, const uint32_t *Right);
using MoveFunction = void(uint32_t *Record, uint32_t *Totals);

/// A group is the threads that stand for one of the program's teams. Its width
/// is a power of two that fits a wave and divides the team size, or this.
inline constexpr uint32_t WholeTeam = 0;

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

#define XTEAM_DEVICE_FUNCTION(Id, Name, Effect, ...)                           \
  using Id##Type = __VA_ARGS__;
#define XTEAM_HOST_FUNCTION(Id, Name, ...) using Id##Type = __VA_ARGS__;
#include "Runtime.def"

} // namespace xteam::abi

// A definition whose type differs from the list's does not compile.
#if defined(__NVPTX__) || defined(__AMDGPU__)
#define XTEAM_DEVICE_FUNCTION(Id, Name, ...)                                   \
  extern "C" xteam::abi::Id##Type __xteam_##Name;
#else
#define XTEAM_HOST_FUNCTION(Id, Name, ...)                                     \
  extern "C" xteam::abi::Id##Type __xteam_##Name;
#endif
#include "Runtime.def"

#endif
