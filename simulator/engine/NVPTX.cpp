// NVPTX's intrinsics, after the PTX manual.

#include "Queries.h"

#include <algorithm>
#include <atomic>
#include <functional>

#define NVVM(Name) "nvptx64.llvm.nvvm." Name
#define SREG(Name) NVVM("read.ptx.sreg." Name)

namespace xteam::sim {

SIM_QUERY_AXES(SREG("tid"), threadId)
SIM_QUERY_AXES(SREG("ntid"), teamSize)
SIM_QUERY_AXES(SREG("ctaid"), teamId)
SIM_QUERY_AXES(SREG("nctaid"), teamCount)
SIM_QUERY(SREG("warpsize"), uint32_t, grid().Lanes)
SIM_QUERY(SREG("laneid"), uint32_t, Current->Lane)
SIM_QUERY(SREG("warpid"), uint32_t, waveId())
SIM_QUERY(SREG("nwarpid"), uint32_t, MaxTeamSize / grid().Lanes)
SIM_QUERY(SREG("smid"), uint32_t, Current->team().Seat)
SIM_QUERY(SREG("nsmid"), uint32_t, MaxResidentTeams)
SIM_QUERY(SREG("lanemask.eq"), uint32_t, laneBit(Current->Lane))
SIM_QUERY(SREG("lanemask.lt"), uint32_t, lowerLanes())
SIM_QUERY(SREG("lanemask.le"), uint32_t, 2 * lowerLanes() + 1)
SIM_QUERY(SREG("lanemask.ge"), uint32_t, ~lowerLanes())
SIM_QUERY(SREG("lanemask.gt"), uint32_t, ~lowerLanes() << 1)
SIM_QUERY(SREG("dynamic_smem_size"), uint32_t, grid().DynamicSharedBytes)
SIM_QUERY(SREG("clock"), uint32_t, readClock())
SIM_QUERY(SREG("clock64"), uint64_t, readClock())
SIM_QUERY(SREG("globaltimer"), uint64_t, readClock())
SIM_QUERY(SREG("globaltimer.lo"), uint32_t, readClock())
SIM_QUERY(NVVM("activemask"), uint32_t, meetConverged(0).Lanes)

SIM_EXPORT(NVVM("isspacep.shared"), bool, (const char *Address)) {
  return isShared(Address);
}
SIM_EXPORT(NVVM("isspacep.local"), bool, (const char *Address)) {
  return isPrivate(Address);
}
SIM_EXPORT(NVVM("isspacep.global"), bool, (const char *Address)) {
  return !isShared(Address) && !isPrivate(Address);
}

SIM_EXPORT(NVVM("exit"), void, ()) { exitThread(); }
SIM_EXPORT(NVVM("nanosleep"), void, ()) { giveWay(); }

#define MEMBAR(Scope)                                                          \
  SIM_EXPORT(NVVM("membar." Scope), void, ()) {                                \
    std::atomic_thread_fence(std::memory_order_seq_cst);                       \
  }
MEMBAR("cta")
MEMBAR("gl")
MEMBAR("sys")

// Team barriers.

#define BARRIERS(Alignment, Site)                                              \
  SIM_EXPORT(NVVM("barrier.cta.sync" Alignment ".all"), void, (uint32_t Id)) { \
    meetTeam({Id, 0, Site});                                                   \
  }                                                                            \
  SIM_EXPORT(NVVM("barrier.cta.sync" Alignment ".count"), void,                \
             (uint32_t Id, uint32_t Threads)) {                                \
    meetTeam({Id, Threads, Site});                                             \
  }                                                                            \
  SIM_EXPORT(NVVM("barrier.cta.red.popc" Alignment ".all"), uint32_t,          \
             (uint32_t Id, bool Vote)) {                                       \
    return meetTeam({Id, 0, Site}, Vote);                                      \
  }                                                                            \
  SIM_EXPORT(NVVM("barrier.cta.red.or" Alignment ".all"), bool,                \
             (uint32_t Id, bool Vote)) {                                       \
    return meetTeam({Id, 0, Site}, Vote) != 0;                                 \
  }                                                                            \
  SIM_EXPORT(NVVM("barrier.cta.red.and" Alignment ".all"), bool,               \
             (uint32_t Id, bool Vote)) {                                       \
    return meetTeam({Id, 0, Site}, !Vote) == 0;                                \
  }
BARRIERS("", nullptr)
BARRIERS(".aligned", __builtin_return_address(0))

// Wave operations. Lanes meet if they agree on the operation and the members.

static constexpr const char *WaveBarrierName = "wave barrier";
static constexpr const char *ShuffleName = "shuffle";
static constexpr const char *VoteName = "vote";
static constexpr const char *MatchName = "match";
static constexpr const char *ReductionName = "wave reduction";

SIM_EXPORT(NVVM("bar.warp.sync"), void, (uint32_t Members)) {
  meetMembers(WaveBarrierName, Members, 0);
}

enum class ShuffleMode { Index, Up, Down, Butterfly };

/// `Bounds` holds a clamp in its low five bits and, from bit 8 on, the lane
/// bits that select a segment. A lane whose source is out of range reads
/// itself.
static uint32_t shuffleSource(ShuffleMode Mode, int Offset, uint32_t Bounds) {
  const int Lane = Current->Lane, Segment = (Bounds >> 8) & 31;
  const int Limit = (Lane & Segment) | (Bounds & 31 & ~Segment);
  Offset &= 31;
  if (Mode == ShuffleMode::Up)
    return Lane - Offset >= Limit ? Lane - Offset : Lane;
  int Source = (Lane & Segment) | (Offset & ~Segment);
  if (Mode != ShuffleMode::Index)
    Source = Mode == ShuffleMode::Down ? Lane + Offset : Lane ^ Offset;
  return Source <= Limit ? Source : Lane;
}

#define SHUFFLE(Name, Mode, Type)                                              \
  SIM_EXPORT(NVVM("shfl.sync." Name), Type,                                    \
             (uint32_t Members, Type Value, int Offset, uint32_t Bounds)) {    \
    meetMembers(ShuffleName, Members, std::bit_cast<uint32_t>(Value));         \
    return std::bit_cast<Type>(static_cast<uint32_t>(                          \
        readLane(shuffleSource(ShuffleMode::Mode, Offset, Bounds))));          \
  }
#define SHUFFLES(Name, Mode)                                                   \
  SHUFFLE(Name ".i32", Mode, uint32_t) SHUFFLE(Name ".f32", Mode, float)
SHUFFLES("idx", Index)
SHUFFLES("up", Up)
SHUFFLES("down", Down)
SHUFFLES("bfly", Butterfly)

#define VOTE(Name, Result, Outcome)                                            \
  SIM_EXPORT(NVVM("vote." Name ".sync"), Result,                               \
             (uint32_t Members, bool Vote)) {                                  \
    const Meeting Met = meetMembers(VoteName, Members, Vote);                  \
    return Outcome;                                                            \
  }
VOTE("ballot", uint32_t, Met.Votes)
VOTE("any", bool, Met.Votes != 0)
VOTE("all", bool, Met.Votes == Met.Lanes)
VOTE("uni", bool, Met.Votes == 0 || Met.Votes == Met.Lanes)

static LaneMask matchingLanes(uint32_t Members, uint64_t Value) {
  LaneMask Result = 0;
  for (LaneMask Rest = meetMembers(MatchName, Members, Value).Lanes; Rest;
       Rest &= Rest - 1)
    if (readLane(firstLane(Rest)) == Value)
      Result |= Rest & -Rest;
  return Result;
}

/// Comes back in two registers, as LLVM's `{i32, i1}` does.
struct MatchOutcome {
  LaneMask Lanes;
  bool AllMatch;
};

#define MATCH(Suffix, Type)                                                    \
  SIM_EXPORT(NVVM("match.any.sync." Suffix), uint32_t,                         \
             (uint32_t Members, Type Value)) {                                 \
    return matchingLanes(Members, Value);                                      \
  }                                                                            \
  SIM_EXPORT(NVVM("match.all.sync." Suffix "p"), MatchOutcome,                 \
             (uint32_t Members, Type Value)) {                                 \
    const LaneMask Matching = matchingLanes(Members, Value);                   \
    const bool AllMatch = Matching == Current->Met.Lanes;                      \
    return {AllMatch ? Members : 0, AllMatch};                                 \
  }
MATCH("i32", uint32_t)
MATCH("i64", uint64_t)

template <class Type, class Combine>
static Type reduceMembers(Type Value, uint32_t Members, Combine Operator) {
  LaneMask Rest = meetMembers(ReductionName, Members, Value).Lanes;
  for (Rest &= ~laneBit(Current->Lane); Rest; Rest &= Rest - 1)
    Value = Operator(Value, static_cast<Type>(readLane(firstLane(Rest))));
  return Value;
}

#define REDUX(Name, Type, Operator)                                            \
  SIM_EXPORT(NVVM("redux.sync." Name), Type, (Type Value, uint32_t Members)) { \
    return reduceMembers(Value, Members, Operator);                            \
  }
REDUX("add", uint32_t, std::plus())
REDUX("and", uint32_t, std::bit_and())
REDUX("or", uint32_t, std::bit_or())
REDUX("xor", uint32_t, std::bit_xor())
REDUX("min", int32_t, std::ranges::min)
REDUX("max", int32_t, std::ranges::max)
REDUX("umin", uint32_t, std::ranges::min)
REDUX("umax", uint32_t, std::ranges::max)

} // namespace xteam::sim
