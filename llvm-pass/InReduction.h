// Mends `in_reduction` on a target construct. Clang asks libomp for a private
// copy of each item, and then maps and updates the original, which other tasks
// may be updating too.
//
// So the task is not deferred, and the thread that meets it, which may be
// updating the same storage, waits. A lock holds off other threads' targets.

#ifndef XTEAM_INREDUCTION_H
#define XTEAM_INREDUCTION_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct InReductionPass : llvm::PassInfoMixin<InReductionPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
