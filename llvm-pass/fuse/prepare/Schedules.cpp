#include "fuse/prepare/Prepare.h"

#include "fuse/prove/Order.h"
#include "support/Simplify.h"

namespace xteam::fuse {

// A GPU starts teams in order. With one block each, as clang deals them out, an
// earlier iteration is never left to a team that has yet to start.
void scheduleWaitingTeams(Function &F, const Facts &Known) {
  for (const LoopNest &Nest : findLoops(F))
    if (Known.Waits && Nest.level() == Level::Teams && !Nest.schedule())
      Nest.setSchedule({evenChunks(F.getContext())});
}

void dropNeedlessSchedules(Function &F, const Facts &Known) {
  const SmallVector<LoopNest> Loops = findLoops(F);
  if (mayNoticeSchedules(Known) ||
      none_of(Loops, [](const LoopNest &L) { return bool(L.schedule()); }))
    return;
  for (const LoopNest &Nest : Loops)
    Nest.setSchedule({});
  for (CallInst *Again : findChunkRepeats(F)) {
    Again->replaceAllUsesWith(ConstantInt::getFalse(F.getContext()));
    Again->eraseFromParent();
  }
  simplify(F);
}

void dropNeedlessLimits(Function &F, const Facts &Known, Mapping Map) {
  if (Map != Mapping::GroupPerTeam || Known.HasPrivateState || Known.Waits)
    return;
  for (const LoopNest &Nest : findLoops(F)) {
    if (!Nest.hasThreadLimit() || Nest.schedule())
      continue;
    // A limit of one also keeps the iterations in order.
    IRBuilder<> B(Nest.Begin);
    Nest.setThreadLimit(
        B.CreateSelect(B.CreateICmpEQ(Nest.threadLimit(), B.getInt32(1)),
                       B.getInt32(1), B.getInt32(UINT32_MAX)));
  }
}

} // namespace xteam::fuse
