// Scalar evolution and what it rests on, for a function as it is now.

#ifndef XTEAM_SUPPORT_LOOPANALYSES_H
#define XTEAM_SUPPORT_LOOPANALYSES_H

#include "LLVM.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace xteam {

struct LoopAnalyses {
  explicit LoopAnalyses(Function &F)
      : Library(F.getParent()->getTargetTriple()), TLI(Library), Assumptions(F),
        DT(F), LI(DT), SE(F, TLI, Assumptions, DT, LI) {}

  TargetLibraryInfoImpl Library;
  TargetLibraryInfo TLI;
  AssumptionCache Assumptions;
  DominatorTree DT;
  LoopInfo LI;
  ScalarEvolution SE;
};

/// A `goto` can make a cycle that is no loop to LLVM.
inline bool hasIrregularCycle(const Function &F, const LoopInfo &LI) {
  ReversePostOrderTraversal<const Function *> Blocks(&F);
  return containsIrreducibleCFG<const BasicBlock *>(Blocks, LI);
}

} // namespace xteam

#endif
