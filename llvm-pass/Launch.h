// xteam-launch: sends the host's launches of kernels that have a plan to the
// host library, and has each launch claim the items that it reduces into.

#ifndef XTEAM_LAUNCH_H
#define XTEAM_LAUNCH_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct LaunchPass : llvm::PassInfoMixin<LaunchPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
