// `simd` makes clang insist on vectorising a loop. On a GPU that mostly fails,
// with a warning at the link that no flag turns off; where it works, it
// reorders floating-point sums on one vendor's GPUs alone. Clang also says that
// iterations are independent, though all update one copy of an array item.

#include "LLVM.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

void dropSimdHints(Module &M) {
  constexpr StringLiteral Independent = "llvm.loop.parallel_accesses";
  // All latches of a loop must share one node.
  DenseMap<MDNode *, MDNode *> Replacements;
  for (Function &F : M)
    for (BasicBlock &Block : F) {
      MDNode *Hints = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
      if (!Hints ||
          (!findOptionMDForLoopID(Hints, "llvm.loop.vectorize.enable") &&
           !findOptionMDForLoopID(Hints, Independent)))
        continue;
      MDNode *&Without = Replacements[Hints];
      if (!Without)
        Without = makePostTransformationMetadata(
            M.getContext(), Hints, {"llvm.loop.vectorize.", Independent}, {});
      Block.getTerminator()->setMetadata(LLVMContext::MD_loop, Without);
    }
}

} // namespace xteam::workarounds
