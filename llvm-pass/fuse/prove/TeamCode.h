// In the compiler's kernel, one thread runs a team's code outside its parallel
// regions, and the team has one copy of each variable. In a fused kernel, all
// threads may repeat that code, each on its own copies. Can the program tell?

#ifndef XTEAM_FUSE_PROVE_TEAMCODE_H
#define XTEAM_FUSE_PROVE_TEAMCODE_H

#include "fuse/model/Constructs.h"

namespace xteam::fuse {

/// Whether a globalised variable may be written by other code than the team's.
/// Otherwise all its copies stay equal.
bool mayBeWrittenInParallel(Value &Variable, const Constructs &Found,
                            const DominatorTree &DT);

/// Whether a loop updates an item of the reduction across teams directly. All
/// threads then mean one copy, as no reduction of the loop's combines theirs.
bool threadsUpdateTeamItem(Function &F, const LoopInfo &LI);

struct TeamEffects {
  /// The team's code that other threads can see, so only one thread may run it.
  SmallVector<Instruction *> Writes;
  /// The parallel regions write what the team's code may read.
  bool RegionsWrite = false;
};

/// Empty unless threads repeat the team's code. Refuses an effect that cannot
/// be left to one of them.
Expected<TeamEffects> findTeamEffects(Function &F, const Constructs &Found);

} // namespace xteam::fuse

#endif
