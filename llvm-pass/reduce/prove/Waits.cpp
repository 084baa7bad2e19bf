#include "Waits.h"

#include "reduce/support/Calls.h"
#include "reduce/support/LoopFacts.h"
#include "reduce/support/Markers.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {

/// Whether `I` can bring news from a thread that is still running.
static bool listens(const Instruction &I) {
  return isa<FenceInst>(I) || calleeName(I) == "__kmpc_flush" ||
         ((I.isAtomic() || I.isVolatile()) && !I.use_empty());
}

static bool callsListener(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledFunction() && needsDefinition(*Call) &&
         any_of(findReached(*Call->getCalledFunction()), [](const Function *F) {
           return any_of(instructions(*F), listens);
         });
}

/// An atomic update that tries again with the value that it found. It fails
/// only when another thread has succeeded.
static bool retriesExchange(const Loop &L) {
  Value *Result = nullptr;
  BasicBlock *Block = L.getHeader(), *Exit = nullptr;
  if (L.getNumBlocks() != 1 ||
      !match(Block->getTerminator(),
             m_Br(m_ExtractValue<1>(m_Value(Result)), Exit, Block)) ||
      Block != L.getHeader())
    return false;
  auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Result);
  auto *Expected =
      Exchange ? dyn_cast<PHINode>(Exchange->getCompareOperand()) : nullptr;
  return Expected && Expected->getParent() == Block &&
         match(Expected->getIncomingValueForBlock(Block),
               m_ExtractValue<0>(m_Specific(Exchange)));
}

/// Whether `L` ends whatever other threads do.
static bool isBounded(const Loop &L, ScalarEvolution &SE) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  const bool HandsOutWork = any_of(Exiting, [](const BasicBlock *Block) {
    const auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    const auto *Condition = Test && Test->isConditional()
                                ? dyn_cast<Instruction>(Test->getCondition())
                                : nullptr;
    return Condition && isMarker(*Condition);
  });
  return HandsOutWork || retriesExchange(L) ||
         !isa<SCEVCouldNotCompute>(SE.getSymbolicMaxBackedgeTakenCount(&L));
}

SmallVector<const Instruction *> findWaits(Function &F) {
  LoopFacts Facts(F);
  ReversePostOrderTraversal<const Function *> Blocks(&F);
  // A `goto` can make a cycle that is no loop to LLVM.
  const bool HasOtherCycles =
      containsIrreducibleCFG<const BasicBlock *>(Blocks, Facts.LI);
  auto MayRepeatForever = [&](const BasicBlock *Block) {
    const Loop *L = Facts.LI.getLoopFor(Block);
    while (L && isBounded(*L, Facts.SE))
      L = L->getParentLoop();
    return L || HasOtherCycles;
  };
  SmallVector<const Instruction *> Waits;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      if (listens(I) ? MayRepeatForever(Block) : callsListener(I))
        Waits.push_back(&I);
  return Waits;
}

} // namespace xteam
