// The team and grid steps of a fused kernel. All its reduction items lie in one
// record, whose size and combiner are constants once these are inlined.

#include "Group.h"
#include "xteam/detail/grid.hpp"

using namespace xteam;
using namespace xteam::fused;

namespace {

using abi::CombineFunction;

struct Record {
  word *Value;
  /// Room for a second record.
  word *Other;
  uint32_t Words;
  CombineFunction *Combine;
  word *Slots = nullptr;
  /// Every lane has a value, so all may combine, with a partner that is cheaper
  /// to find. The first lane's partners are the same.
  bool AreAllPresent = false;

  XTEAM_DEVICE void pull(pull_step Step) const {
    shuffle_words(Other, Value, Words, Step.mask,
                  AreAllPresent ? Step.lane ^ Step.distance : Step.source());
    if (AreAllPresent || Step.combines)
      Combine(Value, Other);
  }
  XTEAM_DEVICE void gather(place Team, uint32_t Waves) const {
    gather_words(Value, Words, Team, Waves);
  }
  XTEAM_DEVICE void store(uint32_t Slot) const { copy(slot(Slot), Value); }
  XTEAM_DEVICE void load(uint32_t Slot) const { copy(Value, slot(Slot)); }
  XTEAM_DEVICE void combine_with(uint32_t Slot) const {
    copy(Other, slot(Slot));
    Combine(Value, Other);
  }

  XTEAM_DEVICE word *slot(uint32_t Slot) const {
    return Slots + uint64_t{Slot} * Words;
  }
  XTEAM_DEVICE void copy(word *To, const word *From) const {
    __builtin_memcpy(To, From, Words * sizeof(word));
  }
};

} // namespace

/// Reduces over a group, all of whose threads must call. Returns nonzero in
/// those that have the result: the first, or with `ToAll` every one.
FUSED_ENTRY uint32_t __xteam_reduce_group(word *Value, word *Other,
                                          uint32_t Words,
                                          CombineFunction *Combine,
                                          uint32_t Width, uint32_t ToAll) {
  Record Mine{Value, Other, Words, Combine};
  if (Width == abi::WholeTeam) {
    const place Team = ToAll ? teamHere() : team();
    reduce_team(Mine, Team, Team.size);
    if (ToAll)
      broadcast_words(Value, Words, Team);
  } else {
    Mine.AreAllPresent = true;
    withLanes(Width, [&](lane_group Lanes) __attribute__((always_inline)) {
      reduce_lanes(Mine, Lanes, Width);
      if (ToAll)
        shuffle_words(Value, Value, Words, Lanes.mask, Lanes.lane & -Width);
    });
  }
  return ToAll || group(Width).rank == 0;
}

/// Leaves in thread 0 the reduction over the team's groups. All must call.
FUSED_ENTRY void __xteam_reduce_groups(word *Value, word *Other, uint32_t Words,
                                       CombineFunction *Combine,
                                       uint32_t Width) {
  Record Mine{Value, Other, Words, Combine};
  if (Width != abi::WholeTeam)
    reduce_team(Mine, team(), team().size, Width);
}

/// Reduces over the teams that share a row, each of which has reduced over its
/// threads. Returns nonzero in all threads of the one that has the result.
FUSED_ENTRY uint32_t __xteam_reduce_row(word *Value, word *Other,
                                        uint32_t Words,
                                        CombineFunction *Combine, word *Slots,
                                        uint32_t *Arrivals, uint32_t Parts) {
  if (Parts == 1) [[likely]]
    return 1;
  const uint32_t Row = gridOfRows(Parts).rank;
  Record Mine{Value, Other, Words, Combine,
              Slots + uint64_t{Row} * Parts * Words};
  if (!__xteam_is_last_team(
          reduce_grid(Mine, team(), partOfRow(Parts), Arrivals + Row)))
    return 0;
  broadcast_words(Value, Words, team());
  return 1;
}

/// Reduces over the first threads of all teams. Every thread must call. Returns
/// nonzero in the one that has the result.
FUSED_ENTRY uint32_t __xteam_reduce_grid(word *Value, word *Other,
                                         uint32_t Words,
                                         CombineFunction *Combine, word *Slots,
                                         uint32_t *Arrived, uint32_t Parts) {
  Record Mine{Value, Other, Words, Combine, Slots};
  return reduce_grid(Mine, team(), gridOfRows(Parts), Arrived);
}

/// The grid step without slots, for operators that give the same bits in any
/// order. `Deposit` adds a record to `Totals` atomically; `Collect` moves them
/// into a record.
FUSED_ENTRY uint32_t
__xteam_reduce_grid_atomically(word *Value, void (*Deposit)(word *, word *),
                               void (*Collect)(word *, word *), word *Totals,
                               uint32_t *Arrived, uint32_t Parts) {
  if (team().rank != 0)
    return 0;
  const uint32_t Teams = gridOfRows(Parts).size;
  if (Teams == 1)
    return 1;
  Deposit(Value, Totals);
  if (!arrive(Arrived, Teams, place{0, 1}))
    return 0;
  Collect(Value, Totals);
  return 1;
}

/// The grid step without a value. Every thread must call. Returns nonzero in
/// one, which has seen the writes of all.
FUSED_ENTRY uint32_t __xteam_arrive_at_grid(uint32_t *Arrived) {
  return isLastThread(Arrived, grid().size);
}

/// Tells the whole team what the grid step returned in its first thread.
FUSED_ENTRY uint32_t __xteam_is_last_team(uint32_t HasResult) {
  broadcast_words(&HasResult, 1, team());
  return HasResult;
}
