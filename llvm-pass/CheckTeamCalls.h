// Refuses the device header's team operations in a generic kernel. They wait
// for every thread of the hardware's team, and some of those run only the
// runtime's own code.

#ifndef XTEAM_PASS_CHECKTEAMCALLS_H
#define XTEAM_PASS_CHECKTEAMCALLS_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct CheckTeamCallsPass : llvm::PassInfoMixin<CheckTeamCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
