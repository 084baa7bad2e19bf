// flang's loops, which pass their body as a function. A chunk size of zero
// leaves the schedule to the runtime.

#include "ParallelRegion.h"
#include "constructs/Chunks.h"
#include "support/State.h"

using namespace xteam::device;
using xteam::detail::place;

template <class Index> using LoopBody = void (*)(Index, void *);
using Iterations = Block<uint64_t>;

template <class Index> XTEAM_DEVICE static Iterations firstOf(Index Count) {
  return {0, static_cast<__make_unsigned(Index)>(Count)};
}

template <class Index>
XTEAM_DEVICE static int64_t chunkOr(Index Chunk, int64_t Default) {
  return Chunk ? static_cast<__make_signed(Index)>(Chunk) : Default;
}

/// Calls `Visit` with each of the member's chunks.
template <class Visitor>
XTEAM_DEVICE static void share(Iterations All, place Member, int64_t Chunk,
                               Visitor Visit) {
  if (Chunk == xteam::abi::EvenChunks) {
    const Iterations Own = evenBlock(All.Length, Member);
    return Visit(Iterations{All.First + Own.First, Own.Length});
  }
  for (uint64_t Skipped = Chunk * Member.rank; Skipped < All.Length;
       Skipped += Chunk * Member.size)
    Visit(Iterations{All.First + Skipped,
                     Chunk == 1 ? 1
                                : min<uint64_t>(Chunk, All.Length - Skipped)});
}

template <class Index>
XTEAM_DEVICE static void run(LoopBody<Index> Body, void *Variables,
                             Iterations All, place Member, Index Chunk) {
  share(All, Member, chunkOr(Chunk, 1),
        [&](Iterations Own) __attribute__((always_inline)) {
          for (uint64_t I = 0; I < Own.Length; ++I)
            Body(Own.First + I, Variables);
        });
}

#define DEFINE_LOOPS(Suffix, Index)                                            \
  XTEAM_INLINED void __kmpc_for_static_loop_##Suffix(                          \
      Ident *, LoopBody<Index> Body, void *Variables, Index Count, Index,      \
      Index Chunk, uint8_t) {                                                  \
    run(Body, Variables, firstOf(Count), currentPlace(), Chunk);               \
  }                                                                            \
  XTEAM_INLINED void __kmpc_distribute_static_loop_##Suffix(                   \
      Ident *, LoopBody<Index> Body, void *Variables, Index Count,             \
      Index Chunk, uint8_t) {                                                  \
    run(Body, Variables, firstOf(Count), {teamNumber(), teamCount()}, Chunk);  \
  }                                                                            \
  XTEAM_INLINED void __kmpc_distribute_for_static_loop_##Suffix(               \
      Ident *, LoopBody<Index> Body, void *Variables, Index Count, Index,      \
      Index TeamChunk, Index Chunk, uint8_t) {                                 \
    const place Thread = currentPlace();                                       \
    share(firstOf(Count), {teamNumber(), teamCount()},                         \
          chunkOr(TeamChunk, chunkOr(Chunk, 1) * Thread.size),                 \
          [&](Iterations Own) __attribute__((always_inline)) {                 \
            run(Body, Variables, Own, Thread, Chunk);                          \
          });                                                                  \
  }
XTEAM_FOR_INDEX_TYPES(DEFINE_LOOPS)
