// How many threads a row gets. The kernel decides, and the host library sizes
// the launch by the same rule.

#ifndef XTEAM_ABI_ROWS_H
#define XTEAM_ABI_ROWS_H

#include "KernelPlan.h"
#include "Limits.h"

namespace xteam::abi {

/// For a group that is not the whole team. It is fixed, and not the wave size,
/// so that a row has the same bits on every GPU.
inline constexpr uint32_t MaxLanesPerRow = 32;

inline constexpr uint32_t MaxGroupsWithVariables =
    PortableTeamSize / MaxLanesPerRow;

/// The lanes that stage a sum load 64 bytes or more side by side. A shorter row
/// is read well enough by one thread, through the cache.
inline constexpr uint32_t MinStagingLanes = 4, MinStagedLength = 32;

/// The smallest power of two that is at least `Number`, up to a team's size.
[[gnu::always_inline]] constexpr uint32_t powerOfTwoAbove(uint64_t Number) {
  if (Number >= MaxTeamSize)
    return MaxTeamSize;
  return Number <= 1 ? 1 : 1U << (32 - __builtin_clz(uint32_t(Number) - 1));
}

/// A power of two: as many threads as a row keeps busy, or more while some of
/// `AllThreads` would have no row. `LengthPerLane` is a power of two as well.
[[gnu::always_inline]] constexpr uint32_t
lanesForRow(uint64_t Rows, uint64_t Length, uint32_t LengthPerLane,
            uint64_t AllThreads, RowGroup Kind) {
  uint32_t Lanes = powerOfTwoAbove((Length + LengthPerLane - 1) >>
                                   __builtin_ctz(LengthPerLane));
  if (Kind == RowGroup::OneWave && Lanes > MaxLanesPerRow)
    Lanes = MaxLanesPerRow;
  if (Kind == RowGroup::WaveOrTeam && Lanes < MaxLanesPerRow)
    Lanes = MaxLanesPerRow;
  if (Kind == RowGroup::FewLanes) {
    if (Length < MinStagedLength)
      return 1;
    Lanes = MinStagingLanes;
  }
  if (Rows == 0 || Rows > AllThreads)
    return Lanes;
  uint32_t SpareLog2 = __builtin_clzll(Rows) - __builtin_clzll(AllThreads);
  SpareLog2 -= Rows << SpareLog2 > AllThreads;
  const uint64_t Spare = uint64_t{1} << SpareLog2;
  const uint32_t Wider =
      powerOfTwoAbove(Spare < Length / 2 ? Spare : Length / 2);
  return Wider > Lanes ? Wider : Lanes;
}

} // namespace xteam::abi

#endif
