// flang's loops, which pass their body as a function. It drops schedule
// clauses, so the chunk arguments are always zero.

#include "constructs/Chunks.h"
#include "support/State.h"

using namespace xteam::device;

template <class Index> using LoopBody = void (*)(Index, void *);

/// Runs iterations First, First + Stride, ... without overflowing the index.
template <class Index>
XTEAM_DEVICE static void runStrided(LoopBody<Index> Body, void *Variables,
                                    Index Iterations, uint64_t First,
                                    uint64_t Stride) {
  const uint64_t End = static_cast<__make_unsigned(Index)>(Iterations);
  for (uint64_t I = First; I < End; I += Stride)
    Body(I, Variables);
}

#define DEFINE_LOOPS(Suffix, Index)                                            \
  XTEAM_INLINED void __kmpc_for_static_loop_##Suffix(                          \
      Ident *, LoopBody<Index> Body, void *Variables, Index Iterations, Index, \
      Index, uint8_t) {                                                        \
    const auto Place = currentPlace();                                         \
    runStrided(Body, Variables, Iterations, Place.rank, Place.size);           \
  }                                                                            \
  XTEAM_INLINED void __kmpc_distribute_static_loop_##Suffix(                   \
      Ident *, LoopBody<Index> Body, void *Variables, Index Iterations, Index, \
      uint8_t) {                                                               \
    runStrided(Body, Variables, Iterations, teamNumber(), teamCount());        \
  }                                                                            \
  XTEAM_INLINED void __kmpc_distribute_for_static_loop_##Suffix(               \
      Ident *, LoopBody<Index> Body, void *Variables, Index Iterations, Index, \
      Index, Index, uint8_t) {                                                 \
    const auto Place = currentPlace();                                         \
    runStrided(Body, Variables, Iterations,                                    \
               uint64_t(teamNumber()) * Place.size + Place.rank,               \
               uint64_t(teamCount()) * Place.size);                            \
  }
XTEAM_FOR_INDEX_TYPES(DEFINE_LOOPS)
