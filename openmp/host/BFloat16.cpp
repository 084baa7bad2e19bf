// A target region is compiled for the host too, where __bf16 arithmetic needs a
// conversion that libgcc has only from GCC 13 on.

#include <bit>
#include <cmath>
#include <cstdint>

/// Rounds to nearest, ties to even.
extern "C" [[gnu::weak]] __bf16 __truncsfbf2(float Value) {
  constexpr uint32_t QuietBit = 1U << 22, AlmostHalf = (1U << 15) - 1;
  uint32_t Bits = std::bit_cast<uint32_t>(Value);
  Bits = std::isnan(Value) ? Bits | QuietBit
                           : Bits + AlmostHalf + (Bits >> 16 & 1);
  return std::bit_cast<__bf16>(static_cast<uint16_t>(Bits >> 16));
}
