// Scalar evolution and what it rests on, for a function as it is now.

#ifndef XTEAM_SUPPORT_LOOPANALYSES_H
#define XTEAM_SUPPORT_LOOPANALYSES_H

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace xteam {

struct LoopAnalyses {
  explicit LoopAnalyses(llvm::Function &F)
      : Library(F.getParent()->getTargetTriple()), TLI(Library), Assumptions(F),
        DT(F), LI(DT), SE(F, TLI, Assumptions, DT, LI) {}

  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo TLI;
  llvm::AssumptionCache Assumptions;
  llvm::DominatorTree DT;
  llvm::LoopInfo LI;
  llvm::ScalarEvolution SE;
};

/// A `goto` can make a cycle that is no loop to LLVM.
inline bool hasIrregularCycle(const llvm::Function &F,
                              const llvm::LoopInfo &LI) {
  llvm::ReversePostOrderTraversal<const llvm::Function *> Blocks(&F);
  return llvm::containsIrreducibleCFG<const llvm::BasicBlock *>(Blocks, LI);
}

} // namespace xteam

#endif
