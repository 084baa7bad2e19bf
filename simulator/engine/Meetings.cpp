// Operations that threads do together. Each lane leaves an operand and waits;
// when no lane of the wave can run, the operations that are complete are found.

#include "Queries.h"

#include <algorithm>

namespace xteam::sim {

template <class Predicate>
static LaneMask lanesWhere(const Wave &W, LaneMask Lanes, Predicate Holds) {
  LaneMask Result = 0;
  for (; Lanes; Lanes &= Lanes - 1)
    if (Holds(W.Threads[firstLane(Lanes)]))
      Result |= laneBit(firstLane(Lanes));
  return Result;
}

static const Thread &firstThread(const Wave &W, LaneMask Lanes) {
  return W.Threads[firstLane(Lanes)];
}

SIM_SWITCHES Meeting meetMembers(const char *Operation, LaneMask Members,
                                 uint64_t Operand) {
  Thread &Self = *Current;
  if (!(Members & laneBit(Self.Lane)))
    fault(Self, std::string("the member mask of a ") + Operation +
                    " lacks the calling lane");
  Self.Operation = Operation;
  Self.Members = Members;
  Self.Operand = Operand;
  waitIn(Self.Parent->AtMasked);
  return Self.Met;
}

SIM_SWITCHES Meeting meetConverged(uint64_t Operand) {
  Thread &Self = *Current;
  Self.Operand = Operand;
  waitIn(Self.Parent->AtConverged);
  return Self.Met;
}

uint64_t readLane(uint32_t Lane) {
  Thread &Self = *Current;
  Self.ReadAbsentLane = !(Self.Met.Lanes & laneBit(Lane));
  return Self.ReadAbsentLane ? Poison : Self.Parent->Operands[Lane];
}

SIM_SWITCHES uint32_t meetTeam(Barrier Awaited, bool Vote) {
  Thread &Self = *Current;
  Wave &W = *Self.Parent;
  Self.Awaited = Awaited;
  Self.Operand = Vote;
  if (Self.launch().inLockStep()) {
    W.BoundForBarrier |= laneBit(Self.Lane);
    waitIn(W.AtConverged);
  } else {
    waitIn(W.AtBarrier);
  }
  return Self.team().BarrierVotes;
}

SIM_SWITCHES void giveWay() { waitIn(Current->Parent->Paused); }

static void release(Wave &W, LaneMask &Set, LaneMask Lanes) {
  const LaneMask Votes = lanesWhere(W, Lanes, [&](const Thread &T) {
    return (W.Operands[T.Lane] = T.Operand) != 0;
  });
  for (LaneMask Rest = Lanes; Rest; Rest &= Rest - 1)
    W.Threads[firstLane(Rest)].Met = {Lanes, Votes};
  Set &= ~Lanes;
  W.Ready |= Lanes;
}

static void completeMasked(Wave &W) {
  for (LaneMask Rest = W.AtMasked; Rest;) {
    const Thread &First = firstThread(W, Rest);
    const LaneMask Arrived =
        lanesWhere(W, Rest & First.Members, [&](const Thread &T) {
          return T.Members == First.Members && T.Operation == First.Operation;
        });
    Rest &= ~Arrived;
    if (Arrived == (First.Members & W.Live))
      release(W, W.AtMasked, Arrived);
  }
}

static std::strong_ordering comparePaths(const Thread &A, const Thread &B) {
  return std::lexicographical_compare_three_way(A.PathBegin, A.PathEnd,
                                                B.PathBegin, B.PathEnd);
}

/// The lanes that are furthest behind in the program.
static LaneMask earliest(const Wave &W, LaneMask Lanes) {
  LaneMask Result = Lanes & -Lanes;
  for (Lanes &= Lanes - 1; Lanes; Lanes &= Lanes - 1) {
    const auto Order =
        comparePaths(firstThread(W, Lanes), firstThread(W, Result));
    if (Order <= 0)
      Result = (Order == 0 ? Result : 0) | (Lanes & -Lanes);
  }
  return Result;
}

[[noreturn]] static void missedBarrier(const Wave &W, LaneMask Missing,
                                       const Thread &Waiting) {
  const Thread &Absent = firstThread(W, Missing);
  fault(Absent,
        "does not reach the barrier at which thread " +
            std::to_string(Waiting.Rank) + " waits: it " +
            (W.Live & laneBit(Absent.Lane) ? "waits elsewhere" : "has ended"));
}

static void completeConverged(Wave &W, const Launch &L) {
  const LaneMask Lanes = earliest(W, W.AtConverged);
  // A paused lane may be on its way here. Lanes that are scheduled
  // independently wait for it only so long.
  constexpr uint32_t MaxTurnsHeld = 256;
  if (W.Paused && (L.inLockStep() || ++W.TurnsHeld < MaxTurnsHeld) &&
      comparePaths(firstThread(W, earliest(W, W.Paused)),
                   firstThread(W, Lanes)) < 0)
    return;
  W.TurnsHeld = 0;
  if (!(Lanes & W.BoundForBarrier))
    return release(W, W.AtConverged, Lanes);
  if (Lanes != W.Present && !L.Shape.IsGeneric)
    missedBarrier(W, W.Present & ~Lanes, firstThread(W, Lanes));
  W.BoundForBarrier &= ~Lanes;
  W.AtConverged &= ~Lanes;
  W.AtBarrier = Lanes;
}

void completeMeetings(Wave &W) {
  const Launch &L = *W.Parent->Parent;
  completeMasked(W);
  if (W.AtConverged && !W.Ready && !(L.inLockStep() && W.AtBarrier))
    completeConverged(W, L);
}

/// The barrier at which the whole wave waits, if any.
static const Barrier *awaitedBarrier(const Wave &W, const Launch &L) {
  if (!W.AtBarrier || (W.AtBarrier != W.Live && !L.inLockStep()))
    return nullptr;
  const Barrier &First = firstThread(W, W.AtBarrier).Awaited;
  const LaneMask Others = lanesWhere(W, W.AtBarrier, [&](const Thread &T) {
    return T.Awaited.Id != First.Id || T.Awaited.AlignedAt != First.AlignedAt;
  });
  if (Others)
    missedBarrier(W, Others, firstThread(W, W.AtBarrier));
  return &First;
}

/// Hardware forgives threads that have ended, but only generic mode means to
/// rely on that.
static void checkNobodyEnded(const Team &T, const Thread &Waiting) {
  for (const Wave &W : T.Waves)
    if (W.Live != W.Present)
      missedBarrier(W, W.Present & ~W.Live, Waiting);
}

static void releaseBarrier(Team &T, const Barrier &Complete) {
  T.BarrierVotes = 0;
  for (Wave &W : T.Waves) {
    const LaneMask Lanes = lanesWhere(W, W.AtBarrier, [&](const Thread &Lane) {
      const bool IsHere = Lane.Awaited.Id == Complete.Id;
      T.BarrierVotes += IsHere && Lane.Operand;
      return IsHere;
    });
    W.AtBarrier &= ~Lanes;
    W.Ready |= Lanes;
  }
}

void completeBarriers(Team &T) {
  const Launch &L = *T.Parent;
  const uint32_t LiveWaves =
      std::ranges::count_if(T.Waves, [](const Wave &W) { return W.Live; });
  std::array<uint32_t, 16> Arrived = {};
  for (const Wave &W : T.Waves) {
    const Barrier *B = awaitedBarrier(W, L);
    if (!B)
      continue;
    // Hardware counts whole waves.
    const uint32_t Waves = ++Arrived[B->Id % Arrived.size()];
    if (B->Threads ? Waves * L.Shape.Lanes < B->Threads : Waves < LiveWaves)
      continue;
    if (!B->Threads && !L.Shape.IsGeneric)
      checkNobodyEnded(T, firstThread(W, W.AtBarrier));
    return releaseBarrier(T, *B);
  }
}

SIM_EXPORT("sim.reconverge", void, ()) { meetConverged(0); }

SIM_EXPORT("sim.read_absent_lane", bool, ()) { return Current->ReadAbsentLane; }

/// `Target` is where the value is stored, if it is. A thread's own stack is no
/// more than a register.
SIM_EXPORT("sim.check_use", void, (bool FromAbsentLane, const char *Target)) {
  if (FromAbsentLane && !isPrivate(Target))
    fault(*Current, "uses a value that was shuffled from an absent lane");
}

/// Follows each access by which a thread may be waiting for another.
SIM_EXPORT("sim.poll", void, (const void *Address, uint64_t Bytes)) {
  Launch &L = Current->launch();
  if (L.Progress.isStuckAfterPoll(Address, Bytes))
    fault(*Current, "deadlock: spins on memory that no thread changes");
  if (L.Random() % 4 == 0)
    giveWay();
}

} // namespace xteam::sim
