// Which rows a team of a fused kernel takes, and with how many threads for
// each.

#include "Rows.h"
#include "Group.h"
#include "xteam/detail/grid.hpp"

using namespace xteam;
using namespace xteam::fused;

namespace {

constexpr uint32_t MaxRowChunkLog2 = 8;
/// With 16 chunks each, no team has much more work than another.
constexpr uint32_t ChunksPerTeamLog2 = 4;

/// The logarithm of the rows for each team, rounded down.
XTEAM_DEVICE uint32_t shareLog2(uint64_t Rows) {
  const uint64_t Teams = grid().size;
  if (Rows < Teams)
    return 0;
  const uint32_t Log2 = __builtin_clzll(Teams) - __builtin_clzll(Rows);
  return Log2 - (Teams << Log2 > Rows);
}

} // namespace

/// For __xteam_row, where teams may differ in their lanes per row.
FUSED_ENTRY uint32_t __xteam_row_chunk(uint64_t Rows) {
  return __builtin_elementwise_min(
      __builtin_elementwise_sub_sat(shareLog2(Rows), ChunksPerTeamLog2),
      MaxRowChunkLog2);
}

/// About half the number of a team's rows.
FUSED_ENTRY uint64_t __xteam_middle_row(uint64_t Rows) {
  return (uint64_t{1} << shareLog2(Rows)) / 2;
}

/// The row that is this team's `Nth`. It grows with `Nth`. Teams take chunks of
/// rows in turn, and a team with a part of a row takes no other.
FUSED_ENTRY uint64_t __xteam_row(uint64_t Nth, uint32_t ChunkLog2,
                                 uint32_t Parts) {
  if (Parts != 1) [[unlikely]]
    return Nth == 0 ? gridOfRows(Parts).rank : UINT64_MAX;
  const uint64_t Chunk = (Nth >> ChunkLog2) * grid().size + grid().rank;
  return (Chunk << ChunkLog2) + (Nth & ((1U << ChunkLog2) - 1));
}

/// The width of the groups for rows of about `Length` elements.
FUSED_ENTRY uint32_t __xteam_row_width(uint64_t Rows, uint64_t Length,
                                       uint32_t LengthPerLane,
                                       uint32_t ThreadLimit,
                                       abi::RowGroup Kind) {
  const uint32_t Threads = team().size;
  uint32_t Width = abi::lanesForRow(Rows, Length, LengthPerLane,
                                    uint64_t{Threads} * grid().size, Kind);
  if (Width > ThreadLimit)
    Width = abi::powerOfTwoAbove(ThreadLimit);
  if (Width >= Threads && Kind != abi::RowGroup::FewLanes)
    return abi::WholeTeam;
  Width = __builtin_elementwise_min(
      __builtin_elementwise_min(Width, Threads & -Threads),
      __builtin_elementwise_min(abi::MaxLanesPerRow, lane_count()));
  if (Kind == abi::RowGroup::WaveOrTeam &&
      (Width < abi::MaxLanesPerRow || Threads > abi::PortableTeamSize))
    return abi::WholeTeam;
  return Kind == abi::RowGroup::FewLanes && Width < abi::MinStagingLanes
             ? 1
             : Width;
}

FUSED_ENTRY uint32_t __xteam_rank_in_row(uint32_t Width) {
  return groupIn(teamHere(), Width).rank;
}

/// The lanes of a group call with the same bytes, and each takes some.
FUSED_ENTRY void __xteam_prefetch_together(const void *Start, uint32_t Bytes,
                                           uint32_t Width) {
  constexpr uint32_t BytesAtOnce = 64;
#pragma nounroll
  for (uint32_t Offset = group(Width).rank * BytesAtOnce; Offset < Bytes;
       Offset += group(Width).size * BytesAtOnce)
    __xteam_prefetch(static_cast<const char *>(Start) + Offset);
}

/// How many groups these threads of a team fill.
FUSED_ENTRY uint32_t __xteam_in_groups(uint32_t Threads, uint32_t Width) {
  return Width == abi::WholeTeam ? Threads == team().size
                                 : Threads >> __builtin_ctz(Width);
}

/// The logarithm of a team's groups, rounded down.
FUSED_ENTRY uint32_t __xteam_groups_log2(uint32_t Width) {
  return 31 - __builtin_clz(__xteam_in_groups(team().size, Width));
}

/// How many teams share each row.
FUSED_ENTRY uint32_t __xteam_row_parts(uint64_t Rows, uint64_t Flags) {
  if (!(Flags & abi::SplitRows) || Rows == 0 || Rows > abi::MaxSplitRows)
      [[likely]]
    return 1;
  return grid().size % uint32_t(Rows) == 0 ? grid().size / uint32_t(Rows) : 1;
}

FUSED_ENTRY uint32_t __xteam_row_part(uint32_t Parts) {
  return partOfRow(Parts).rank;
}

/// Whether this team is the last of its row to finish. It then sees all that
/// the others wrote. With several parts, all threads of the team must call.
FUSED_ENTRY uint32_t __xteam_arrive_at_row(uint32_t *Arrivals, uint32_t Parts) {
  if (Parts == 1) [[likely]]
    return 1;
  sync_team();
  return arrive(Arrivals + gridOfRows(Parts).rank, Parts, team());
}
