// Notes on each kernel where the original items of its reductions are, so that
// xteam-launch can keep launches with a common item apart.

#ifndef XTEAM_FINDREDUCEDITEMS_H
#define XTEAM_FINDREDUCEDITEMS_H

#include "ReducedItems.h"
#include "llvm/IR/PassManager.h"

namespace xteam {

/// Reads the compiler's reduction calls, so it comes before xteam-reduce.
struct FindReducedItemsPass : llvm::PassInfoMixin<FindReducedItemsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// What the pass has noted; zero for a kernel that reduces into nothing mapped.
abi::ReducedItems reducedItems(const llvm::Function &Kernel);

} // namespace xteam

#endif
