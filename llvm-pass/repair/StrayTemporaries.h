// Clang puts the temporaries of a reduction's combiner on the stack of the
// function that holds the directive, not of the function that combines. This
// gives each function its own, before any other pass reads the code.

#ifndef XTEAM_PASS_REPAIR_STRAYTEMPORARIES_H
#define XTEAM_PASS_REPAIR_STRAYTEMPORARIES_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct StrayTemporariesPass : llvm::PassInfoMixin<StrayTemporariesPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
