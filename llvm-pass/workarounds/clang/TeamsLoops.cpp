// Clang takes `target` around `teams loop` for SPMD, and gives each team a
// chunk for all its threads. But it emits no parallel region to share the
// chunk, and runs only the chunk's first iteration. Such a kernel gets chunks
// of one, and one thread for each team.

#include "kmpc/Kernel.h"
#include "kmpc/Loops.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// A bound is converted to go among a region's captured variables.
static bool passesChunkToRegion(kmpc::LoopStart Start) {
  return any_of(Start.lowerBound()->users(), [](const User *U) {
    return isa<LoadInst>(U) && any_of(U->users(), IsaPred<CastInst>);
  });
}

void shortenUnsharedChunks(Module &M) {
  for (const kmpc::LoopStart Start : kmpc::LoopStart::in(M)) {
    if (!Start.isDistribute() || !Start.hasChunkOfTeamSize() ||
        passesChunkToRegion(Start))
      continue;
    Start.chunk().set(ConstantInt::get(Start.indexType(), 1));
    kmpc::makeSerial(*Start->getFunction());
  }
}

} // namespace xteam::workarounds
