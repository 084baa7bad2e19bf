// Static schedules for clang's `for` and `distribute` loops. The caller gets
// its first chunk, and finds the others by adding a stride until it passes the
// end.

#include "constructs/Chunks.h"
#include "support/State.h"

using namespace xteam::device;
using xteam::detail::place;

namespace {

/// The caller's variables. On entry the bounds are the loop's, both inclusive.
template <class Index> struct StaticLoop {
  using Unsigned = __make_unsigned(Index);

  int32_t *HasLast;
  Index *Lower, *Upper, *Stride;

  XTEAM_DEVICE Unsigned iterations() const {
    return Unsigned(*Upper) - Unsigned(*Lower) + 1;
  }

  /// Gives the caller a chunk that may be empty, and no other.
  XTEAM_DEVICE void giveOnly(Block<Unsigned> Chunk) const {
    const Unsigned Rest = iterations() - Chunk.First;
    *HasLast = Chunk.Length && Chunk.Length == Rest;
    *Stride = Rest;
    *Lower += Chunk.First;
    *Upper = Unsigned(*Lower) + Chunk.Length - 1;
  }

  /// Deals out chunks in turn. Refuses if the caller's last addition of the
  /// stride would overflow.
  XTEAM_DEVICE bool deal(Unsigned Chunk, place Member) const {
    const Unsigned Total = iterations();
    Unsigned Round, First;
    if (__builtin_mul_overflow(Chunk, Member.size, &Round) || Round >= Total) {
      if (__builtin_mul_overflow(Chunk, Member.rank, &First) || First > Total)
        First = Total;
      giveOnly({First, min(Chunk, Total - First)});
      return true;
    }
    Index Beyond;
    if (__builtin_add_overflow(*Upper, Round, &Beyond) ||
        __builtin_add_overflow(Beyond, Chunk - 1, &Beyond))
      return false;
    *HasLast = (Total - 1) / Chunk % Member.size == Member.rank;
    *Stride = Round;
    *Lower += Chunk * Member.rank;
    *Upper = *Lower + Chunk - 1;
    return true;
  }

  XTEAM_DEVICE void divideAmongTeams(int32_t Code, Index Chunk) const {
    const place Team{teamNumber(), teamCount()};
    if (Code != DistributeChunkedCode || !deal(Chunk > 0 ? Chunk : 1, Team))
      giveOnly(evenBlock(iterations(), Team));
  }

  XTEAM_DEVICE void divideAmongThreads(int32_t Code, Index Chunk) const {
    const place Thread = currentPlace();
    const bool IsChunked = Code == StaticChunkedCode || Code == StaticSimdCode;
    if (IsChunked && deal(Chunk > 0 ? Chunk : 1, Thread))
      return;
    if (!IsChunked || Chunk != 1)
      return giveOnly(evenBlock(iterations(), Thread));
    // With a chunk of one, clang may ignore the upper bound and step to the end
    // of the loop. So close to the largest index, only a stride of one is safe.
    if (Thread.rank == 0)
      deal(1, {0, 1});
    else
      giveOnly({iterations(), 0});
  }
};

} // namespace

#define DEFINE_STATIC_INIT(Suffix, Index)                                      \
  XTEAM_INLINED void __kmpc_for_static_init_##Suffix(                          \
      Ident *, int32_t, int32_t Code, int32_t *HasLast, Index *Lower,          \
      Index *Upper, Index *Stride, Index, Index Chunk) {                       \
    StaticLoop<Index>{HasLast, Lower, Upper, Stride}.divideAmongThreads(       \
        Code & CodeMask, Chunk);                                               \
  }                                                                            \
  XTEAM_INLINED void __kmpc_distribute_static_init_##Suffix(                   \
      Ident *, int32_t, int32_t Code, int32_t *HasLast, Index *Lower,          \
      Index *Upper, Index *Stride, Index, Index Chunk) {                       \
    StaticLoop<Index>{HasLast, Lower, Upper, Stride}.divideAmongTeams(         \
        Code & CodeMask, Chunk);                                               \
  }
XTEAM_FOR_INDEX_TYPES(DEFINE_STATIC_INIT)

// A static schedule keeps no state.
XTEAM_INLINED void __kmpc_for_static_fini(Ident *, int32_t) {}
XTEAM_INLINED void __kmpc_distribute_static_fini(Ident *, int32_t) {}

// xteam-lastprivate sends the "has the last iteration" flags of a `distribute
// parallel for` through these: first the threads' for each chunk, and then the
// team's.

XTEAM_TEAM_VARIABLE(uint32_t, lastThread)

XTEAM_INLINED int32_t __xteam_note_last_iteration(int32_t ThreadHasLast) {
  if (ThreadHasLast)
    lastThread() = hardwareThread();
  return ThreadHasLast;
}

XTEAM_INLINED int32_t __xteam_ran_last_iteration(int32_t TeamHasLast) {
  return TeamHasLast && lastThread() == hardwareThread();
}
