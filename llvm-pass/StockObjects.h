// Fits the device code of objects that were compiled without this plugin to the
// runtime's interface, at the device link. That code is optimised already, so
// it is too late for most of xteam-repair. Its reduction helpers stay, and the
// one that shuffles gets an adapter.

#ifndef XTEAM_STOCKOBJECTS_H
#define XTEAM_STOCKOBJECTS_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct StockObjectsPass : llvm::PassInfoMixin<StockObjectsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
