// The passes for code that works with lanes and waves itself.

#ifndef XTEAM_LANES_LANES_H
#define XTEAM_LANES_LANES_H

#include "LLVM.h"

namespace xteam::lanes {

struct FoldLanesOptions {
  /// `lanes=N`: the width of every function. Zero leaves it to the target.
  unsigned Lanes = 0;
  /// `linked`: the module is a whole device image, which has one width.
  bool Linked = false;

  static Expected<FoldLanesOptions> parse(StringRef Parameters);
};

/// Turns lane-count queries into constants.

void foldLanesWith(Module &M, FoldLanesOptions Options);
inline void foldLanes(Module &M) { foldLanesWith(M, {}); }
inline void foldLinkedLanes(Module &M) { foldLanesWith(M, {.Linked = true}); }

/// Refuses the device header's team operations in a generic kernel. They wait
/// for every thread of the hardware's team, and some of those run only the
/// runtime's own code.
void checkTeamCalls(Module &M);

} // namespace xteam::lanes

#endif
