// Bins for floating-point sums. Each is a fixed-point number wide enough for
// every value, so integer atomics add to it exactly and their order cannot
// change a bit. A team keeps a window of digits, around the first value that it
// sees, in shared memory; the others are in global memory, which is zero
// between launches. The atomics are relaxed; barriers and the grid step order
// them.

#include "Group.h"

using namespace xteam;
using namespace xteam::fused;

namespace {

constexpr uint32_t FractionBits = 52;
constexpr uint32_t InfiniteExponent = 2047;
constexpr int SmallestExponent = -1074;
using abi::ValueDigits;

// A bin's state word has a bit for each few digits in use, and these.
constexpr uint32_t DigitsPerStateBit = 4;
constexpr uint32_t SawPositiveInfinity = 1U << 30;
constexpr uint32_t SawNegativeInfinity = 1U << 31;
constexpr uint32_t SawNaN = SawPositiveInfinity | SawNegativeInfinity;

/// Returns the carry.
template <int Scope> XTEAM_DEVICE bool addToDigit(word *Digit, uint32_t Value) {
  return __scoped_atomic_fetch_add(Digit, Value, __ATOMIC_RELAXED, Scope) +
             Value <
         Value;
}

/// Rows of `Count` bins, so that neighbouring bins are neighbours in memory. In
/// shared memory each has `Copies`, so that fewer lanes meet in one bank.
struct SumBins {
  word *Shared;
  word *Global;
  uint32_t Count;
  uint32_t Copies;
  uint32_t Window;
  abi::DigitRange Digits;

  /// One more than the window's first digit, or zero before the first value.
  XTEAM_DEVICE word *windowMark() const {
    return Shared + abi::sharedSumWords(Count, Window, Copies) - 1;
  }

  XTEAM_DEVICE word *sharedDigit(uint32_t Bin, uint32_t Sign,
                                 uint32_t InWindow) const {
    return Shared + ((2 * InWindow + Sign) * Count + Bin) * Copies +
           team().rank % Copies;
  }

  XTEAM_DEVICE word *globalDigit(uint32_t Bin, uint32_t Sign,
                                 uint32_t Digit) const {
    return Global + (1 + 2 * (Digit - Digits.First) + Sign) * Count + Bin;
  }

  XTEAM_DEVICE void note(uint32_t Bin, uint32_t State) const {
    if (~__scoped_atomic_load_n(Global + Bin, __ATOMIC_RELAXED,
                                __MEMORY_SCOPE_DEVICE) &
        State)
      __scoped_atomic_fetch_or(Global + Bin, State, __ATOMIC_RELAXED,
                               __MEMORY_SCOPE_DEVICE);
  }

  XTEAM_DEVICE uint32_t windowStart(uint32_t WantedDigit) const {
    uint32_t Mark = __scoped_atomic_load_n(windowMark(), __ATOMIC_RELAXED,
                                           __MEMORY_SCOPE_WRKGRP);
    if (Mark == 0 &&
        __scoped_atomic_compare_exchange_n(
            windowMark(), &Mark, WantedDigit + 1, false, __ATOMIC_RELAXED,
            __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP))
      return WantedDigit;
    return Mark - 1;
  }

  /// Adds `Low` at `Digit` and `High` above it. Digits from `Start` on, for
  /// `Length`, go to shared memory.
  XTEAM_DEVICE void add(uint32_t Bin, uint32_t Sign, uint32_t Digit,
                        uint32_t Low, uint64_t High, uint32_t Start,
                        uint32_t Length) const {
#pragma nounroll
    for (;; ++Digit) {
      if (Low != 0 && Digit - Start < Length) {
        High += addToDigit<__MEMORY_SCOPE_WRKGRP>(
            sharedDigit(Bin, Sign, Digit - Start), Low);
      } else if (Low != 0) {
        note(Bin, 1U << (Digit / DigitsPerStateBit));
        High += addToDigit<__MEMORY_SCOPE_DEVICE>(globalDigit(Bin, Sign, Digit),
                                                  Low);
      }
      if (High == 0)
        return;
      Low = High;
      High >>= 32;
    }
  }
};

} // namespace

#define SUM_BINS_PARAMETERS                                                    \
  word *Shared, word *Global, uint32_t Count, uint32_t Copies,                 \
      uint32_t Window, uint32_t FirstDigit, uint32_t DigitCount
#define SUM_BINS                                                               \
  SumBins {                                                                    \
    Shared, Global, Count, Copies, Window, { FirstDigit, DigitCount }          \
  }

FUSED_ENTRY void __xteam_sum_bin_update(SUM_BINS_PARAMETERS, uint32_t Bin,
                                        double Value) {
  const auto Bins = SUM_BINS;
  const auto Bits = __builtin_bit_cast(uint64_t, Value);
  const uint32_t Sign = Bits >> 63;
  const uint32_t Exponent = (Bits >> FractionBits) & InfiniteExponent;
  uint64_t Mantissa = Bits & ((uint64_t{1} << FractionBits) - 1);
  if (Exponent == InfiniteExponent) {
    Bins.note(Bin, Mantissa != 0 ? SawNaN : SawPositiveInfinity << Sign);
    return;
  }
  if (Exponent != 0)
    Mantissa |= uint64_t{1} << FractionBits;
  if (Mantissa == 0)
    return;
  const uint32_t Position = Exponent != 0 ? Exponent - 1 : 0;
  const uint32_t Digit = Position / 32, Shift = Position % 32;
  // A value and its sums need four digits. A fifth goes to smaller values.
  const uint32_t Start =
      Window != 0 ? Bins.windowStart(Digit - (Window > 4 && Digit > 0)) : 0;
  uint32_t Next = Digit, Low = Mantissa << Shift;
  uint64_t High = Mantissa >> (32 - Shift);
  // Nearly every value lies in the window, and carries no further.
  if (Window != 0 && Digit - Start <= Window - ValueDigits) {
#pragma unroll
    for (uint32_t I = 0; I < ValueDigits; ++I, ++Next) {
      if (Low != 0)
        High += addToDigit<__MEMORY_SCOPE_WRKGRP>(
            Bins.sharedDigit(Bin, Sign, Next - Start), Low);
      Low = High;
      High >>= 32;
    }
    if (Low == 0) [[likely]]
      return;
  }
  Bins.add(Bin, Sign, Next, Low, High, Start, Window);
}

/// Adds the team's window to the grid's bins. All threads must call, between
/// barriers.
FUSED_ENTRY void __xteam_sum_bins_merge(SUM_BINS_PARAMETERS) {
  if (Window == 0)
    return;
  const auto Bins = SUM_BINS;
  const uint32_t Start = *Bins.windowMark() - 1;
#pragma nounroll
  for (uint32_t I = team().rank; I < 2 * Window * Count; I += team().size) {
    const uint32_t Row = I / Count;
    uint64_t Total = 0;
    for (uint32_t Copy = 0; Copy < Copies; ++Copy)
      Total += Shared[I * Copies + (I + Copy) % Copies];
    Bins.add(I % Count, Row % 2, Start + Row / 2, Total, Total >> 32, 0, 0);
  }
}

/// The total of a bin, for one thread of the last team. It is exact if a double
/// can hold it, and otherwise within two units in the last place.
FUSED_ENTRY double __xteam_sum_bin_take(SUM_BINS_PARAMETERS, uint32_t Bin) {
  const auto Bins = SUM_BINS;
  const uint32_t State = Global[Bin];
  Global[Bin] = 0;
  const uint32_t Used = State & ~SawNaN;
  double Total = 0;
  uint32_t Unit = 0;
  if (Used != 0) {
    const uint32_t Lowest = __builtin_ctz(Used) * DigitsPerStateBit;
    // From the top, so that what cancels does so before anything is rounded.
#pragma nounroll
    for (uint32_t Digit = (32 - __builtin_clz(Used)) * DigitsPerStateBit;
         Digit-- > Lowest;) {
      word *Positive = Bins.globalDigit(Bin, 0, Digit);
      word *Negative = Bins.globalDigit(Bin, 1, Digit);
      const int64_t Difference = int64_t{*Positive} - *Negative;
      *Positive = *Negative = 0;
      if (__builtin_fabs(Total) < 0x1p64) {
        Total = Total * 0x1p32 + static_cast<double>(Difference);
        Unit = Digit;
      }
    }
  }
  if ((State & SawNaN) == SawNaN)
    return __builtin_nan("");
  if (State & SawNaN)
    return State & SawNegativeInfinity ? -__builtin_inf() : __builtin_inf();
  return __builtin_ldexp(Total, static_cast<int>(32 * Unit) + SmallestExponent);
}
