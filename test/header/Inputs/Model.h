// Seeded values, and the serial model of a reduction.

#ifndef XTEAM_TEST_HEADER_MODEL_H
#define XTEAM_TEST_HEADER_MODEL_H

#include <stdint.h>

constexpr uint64_t scramble(uint64_t X) {
  X = (X ^ X >> 31) * 0x9E3779B97F4A7C15 + 1;
  X = (X ^ X >> 29) * 0xD6E8FEB86659FD93;
  return X ^ X >> 32;
}

template <class Part, unsigned Length> struct Record {
  Part Parts[Length];
};

/// Shorter than a word, two words long, and longer than the team's scratch.
using Tiny = Record<uint8_t, 3>;
using Pair = Record<uint64_t, 1>;
using Long = Record<uint32_t, 19>;

template <class T> constexpr T valueOf(uint64_t Seed) {
  if constexpr (__is_class(T)) {
    T Value{};
    for (auto &Part : Value.Parts)
      Part = Seed = scramble(Seed);
    return Value;
  } else {
    // Small enough for a signed sum over any grid here.
    return static_cast<T>(static_cast<int>(scramble(Seed) % 2001) - 1000);
  }
}

/// Neither commutative nor associative, so only the right tree gives the right
/// result.
struct Mix {
  template <class Part, unsigned Length>
  constexpr Record<Part, Length> operator()(Record<Part, Length> Left,
                                            Record<Part, Length> Right) const {
    for (unsigned I = 0; I < Length; ++I)
      Left.Parts[I] =
          Left.Parts[I] * 0x2545F491U + Right.Parts[I] * 0x9E37U + 1;
    return Left;
  }
};

/// The tree over `Leaf(First)` to `Leaf(First + Count - 1)`.
template <class Combine, class Leaves>
auto treeOf(Combine Operator, Leaves Leaf, unsigned First, unsigned Count) {
  if (Count == 1)
    return Leaf(First);
  unsigned Half = 1;
  while (2 * Half < Count)
    Half *= 2;
  return Operator(treeOf(Operator, Leaf, First, Half),
                  treeOf(Operator, Leaf, First + Half, Count - Half));
}

/// The tree over the lanes of a mask, which is not empty.
template <class Combine, class Leaves>
auto treeOfMask(Combine Operator, Leaves Leaf, uint64_t Mask) {
  const int Low = __builtin_ctzll(Mask), High = 63 - __builtin_clzll(Mask);
  if (Low == High)
    return Leaf(Low);
  const int Level = 31 - __builtin_clz(Low ^ High);
  const uint64_t Right = Mask >> (High >> Level << Level)
                                     << (High >> Level << Level);
  return Operator(treeOfMask(Operator, Leaf, Mask & ~Right),
                  treeOfMask(Operator, Leaf, Right));
}

#endif
