// At the device link: inlines the runtime's functions that start kernels and
// take callbacks, so that every callback becomes a direct call.

#ifndef XTEAM_INLINEOPENMP_H
#define XTEAM_INLINEOPENMP_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct InlineOpenMPPass : llvm::PassInfoMixin<InlineOpenMPPass> {
  explicit InlineOpenMPPass(bool Optimizing) : Optimizing(Optimizing) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  bool Optimizing;
};

} // namespace xteam

#endif
