// Refuses the device header's team operations in a generic kernel. They wait
// for every thread of the hardware's team, and some of those run only the
// runtime's own code.

#ifndef XTEAM_LANES_CHECKTEAMCALLS_H
#define XTEAM_LANES_CHECKTEAMCALLS_H

#include "llvm/IR/Module.h"

namespace xteam::lanes {

/// Changes nothing, and says so.
bool checkTeamCalls(llvm::Module &M);

} // namespace xteam::lanes

#endif
