// `simd` makes clang insist on vectorising a loop. On a GPU that mostly fails,
// with a warning at the link that no flag turns off; where it works, it
// reorders floating-point sums on one vendor's GPUs alone. Clang also says that
// iterations are independent, though all update one copy of an array item.

#include "repair/Repair.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool xteam::repair::dropSimdHints(Module &M) {
  static constexpr StringRef Harmful[] = {"llvm.loop.vectorize.enable",
                                          "llvm.loop.parallel_accesses"};
  // All latches of a loop must share one node.
  DenseMap<MDNode *, MDNode *> Replacements;
  for (Function &F : M)
    for (BasicBlock &Block : F) {
      MDNode *Hints = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
      if (!Hints || none_of(Harmful, [&](StringRef Hint) {
            return findOptionMDForLoopID(Hints, Hint);
          }))
        continue;
      MDNode *&Without = Replacements[Hints];
      if (!Without)
        Without = makePostTransformationMetadata(
            M.getContext(), Hints, {"llvm.loop.vectorize.", Harmful[1]}, {});
      Block.getTerminator()->setMetadata(LLVMContext::MD_loop, Without);
    }
  return !Replacements.empty();
}
