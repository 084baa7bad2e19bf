// xteam-reduce: makes each kernel with a distribute loop one loop over all
// threads, followed by one team step and one grid step.

#ifndef XTEAM_REDUCE_REDUCE_H
#define XTEAM_REDUCE_REDUCE_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct ReducePass : llvm::PassInfoMixin<ReducePass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
