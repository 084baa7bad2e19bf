// In an SPMD `distribute parallel for`, clang gives each thread its own
// team-level copy of a lastprivate variable, and then lets every thread of the
// last team write its copy back. Only the one with the last iteration may.

#include "kmpc/Loops.h"
#include "kmpc/Outlined.h"
#include "support/OwnCalls.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// Where `F` reads whether its team, or its thread, had the last iteration.
static SmallVector<LoadInst *> findFlagLoads(Function &F, bool OfTeam) {
  SmallVector<LoadInst *> Loads;
  for (const kmpc::LoopStart Start : kmpc::LoopStart::in(F))
    if (Start.isDistribute() == OfTeam && (!Start.isDynamic() || Start.fetch()))
      for (User *U : Start.lastFlag()->users())
        if (auto *Load = dyn_cast<LoadInst>(U))
          Loads.push_back(Load);
  return Loads;
}

/// Sends flags through a function of the runtime, unless they go there already.
/// With an `if` clause, two regions can serve one distribute loop.
static void filterFlags(ArrayRef<LoadInst *> Flags, Runtime Filter) {
  for (LoadInst *Flag : Flags) {
    if (isCall(Flag->getNextNode(), Filter))
      continue;
    IRBuilder<> B(Flag->getNextNode());
    B.SetCurrentDebugLocation(Flag->getDebugLoc());
    CallInst *Call = callRuntime(B, Filter, Flag);
    Flag->replaceUsesWithIf(Call, [&](Use &U) { return U.getUser() != Call; });
  }
}

void guardLastprivateCopies(Module &M) {
  for (const kmpc::ParallelCall Open : kmpc::ParallelCall::in(M)) {
    if (!Open.region() || Open.hasWrapper())
      continue;
    const auto OfTeam = findFlagLoads(*Open->getFunction(), /*OfTeam=*/true);
    const auto OfThread =
        findFlagLoads(kmpc::codeOf(*Open.region()), /*OfTeam=*/false);
    if (OfTeam.empty() || OfThread.empty())
      continue;
    filterFlags(OfThread, Runtime::NoteLastIteration);
    filterFlags(OfTeam, Runtime::RanLastIteration);
  }
}

} // namespace xteam::workarounds
