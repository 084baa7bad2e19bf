// What the loops of a fused kernel need: who this thread is, which chunks it
// takes, and division without a divider.

#include "Group.h"
#include "KernelPlan.h"
#include "ParallelRegion.h"
#include "constructs/Chunks.h"

using namespace xteam;
using namespace xteam::fused;

FUSED_ENTRY uint32_t __xteam_team_rank() { return grid().rank; }
FUSED_ENTRY uint32_t __xteam_team_count() { return grid().size; }
FUSED_ENTRY uint32_t __xteam_group_rank(uint32_t Width) {
  return group(Width).rank;
}
FUSED_ENTRY uint32_t __xteam_group_size(uint32_t Width) {
  return group(Width).size;
}

FUSED_ENTRY void __xteam_group_sync(uint32_t Width) {
  if (Width == abi::WholeTeam)
    sync_team();
  else
    withLanes(Width, [](lane_group Lanes) __attribute__((always_inline)) {
      sync_lanes(Lanes.mask);
    });
}

/// Whether iterations must be independent. With a launch that leaves one
/// thread to a loop, a correct program may rely on their order.
FUSED_ENTRY uint32_t __xteam_may_interleave(uint64_t Flags) {
  return team().size > 1 && (grid().size > 1 || !(Flags & abi::UserTeamCount));
}

/// The first iteration of the chunk of this `Number`, but at most `Length`.
/// `Members` share the iterations.
FUSED_ENTRY uint64_t __xteam_chunk_start(uint64_t Number, int64_t Chunk,
                                         uint64_t Length, uint64_t Members) {
  if (Chunk == abi::EvenChunks)
    return Number >= Members
               ? Length
               : device::evenBlock(Length, {static_cast<uint32_t>(Number),
                                            static_cast<uint32_t>(Members)})
                     .First;
  uint64_t Start = 0;
  return __builtin_mul_overflow(Number, static_cast<uint64_t>(Chunk), &Start) ||
                 Start > Length
             ? Length
             : Start;
}

/// Nonzero unless a loop's threads are whole waves on every GPU.
FUSED_ENTRY uint32_t __xteam_partial_wave(uint32_t ThreadLimit) {
  return team().size % abi::WidestWave != 0 || ThreadLimit < team().size;
}

/// The word of the lane whose number differs in one bit. A whole wave must
/// call.
FUSED_ENTRY uint32_t __xteam_trade(uint32_t Word, uint32_t Bit) {
  return shuffle_word(first_lanes(lane_count()), Word,
                      (team().rank % lane_count()) ^ Bit);
}

FUSED_ENTRY void __xteam_prefetch([[maybe_unused]] const void *Address) {
#ifdef __NVPTX__
  asm volatile("prefetch.L2 [%0];" : : "l"(Address));
#endif
}

/// For __xteam_divide. Zero sends every dividend to the real division.
FUSED_ENTRY uint64_t __xteam_reciprocal(int64_t Divisor) {
  return Divisor > 0 ? UINT64_MAX / Divisor : 0;
}

FUSED_ENTRY uint64_t __xteam_divide(uint64_t Dividend, uint64_t Divisor,
                                    uint64_t Reciprocal, abi::Division Kind) {
  if (Kind == abi::Division::Narrow) {
    const uint64_t Above = static_cast<uint32_t>(Dividend) + 1;
    return (Above * (Reciprocal >> 32) +
            (Above * (Reciprocal & UINT32_MAX) >> 32)) >>
           32;
  }
  // Exact while (Dividend + 1) * Divisor fits in 64 bits.
  if (Dividend < Reciprocal) [[likely]]
    return static_cast<unsigned __int128>(Dividend + 1) * Reciprocal >> 64;
  return Kind == abi::Division::Signed
             ? static_cast<int64_t>(Dividend) / static_cast<int64_t>(Divisor)
             : Dividend / Divisor;
}
