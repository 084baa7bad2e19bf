#ifndef XTEAM_FOLDLANES_H
#define XTEAM_FOLDLANES_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"

namespace xteam {

struct FoldLanesOptions {
  /// `lanes=N`: the width of every function. Zero leaves it to the target.
  unsigned Lanes = 0;
  /// `linked`: the module is a whole device image, which has one width.
  bool Linked = false;

  static llvm::Expected<FoldLanesOptions> parse(llvm::StringRef Parameters);
};

/// xteam-fold-lanes: turns lane-count queries into constants.
class FoldLanesPass : public llvm::PassInfoMixin<FoldLanesPass> {
public:
  explicit FoldLanesPass(FoldLanesOptions Options = {}) : Options(Options) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  FoldLanesOptions Options;
};

} // namespace xteam

#endif
