// The steps of the device link that need the whole program.

#ifndef XTEAM_PASS_LINK_LINK_H
#define XTEAM_PASS_LINK_LINK_H

#include "llvm/IR/PassManager.h"

namespace xteam {

/// Precedes the link's first run of OpenMPOpt.
struct EarlyLinkPass : llvm::PassInfoMixin<EarlyLinkPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Follows the optimiser, and so sees only the calls that remain.
struct LateLinkPass : llvm::PassInfoMixin<LateLinkPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

namespace link {

void translateHostFunctions(llvm::Module &M);
void awaitRoundsFirst(llvm::Module &M);
void answerQueries(llvm::Module &M);
void reserveStack(llvm::Module &M);
void extendRegisterLimits(llvm::Module &M);

} // namespace link
} // namespace xteam

#endif
