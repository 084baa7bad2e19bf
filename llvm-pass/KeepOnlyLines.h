#ifndef XTEAM_KEEPONLYLINES_H
#define XTEAM_KEEPONLYLINES_H

#include "llvm/IR/PassManager.h"

namespace xteam {

/// Cuts NVPTX debug information down to line directives, all that ptxas takes
/// when it optimises. clang does so only for files that it optimises itself.
struct KeepOnlyLinesPass : llvm::PassInfoMixin<KeepOnlyLinesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
