// xteam-float-bits: LLVM 22 stores the low part of a register straight from
// that register. If floating-point arithmetic wrote it, ptxas (12.4 and 13.0)
// converts the number instead of taking its bits. This passes such bits through
// an integer instruction, which ptxas then drops.

#ifndef XTEAM_FLOATBITS_H
#define XTEAM_FLOATBITS_H

#include "llvm/IR/PassManager.h"

namespace xteam {

struct FloatBitsPass : llvm::PassInfoMixin<FloatBitsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xteam

#endif
