// xteam-inline-runtime: at the device link, inlines the runtime functions that
// take sizes and combiners as arguments, so that those become constants.

#ifndef XTEAM_INLINERUNTIME_H
#define XTEAM_INLINERUNTIME_H

#include "llvm/IR/PassManager.h"

namespace xteam {

class InlineRuntimePass : public llvm::PassInfoMixin<InlineRuntimePass> {
public:
  /// `Simplify` runs on each function that has changed.
  explicit InlineRuntimePass(llvm::FunctionPassManager Simplify)
      : Simplify(std::move(Simplify)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  llvm::FunctionPassManager Simplify;
};

} // namespace xteam

#endif
