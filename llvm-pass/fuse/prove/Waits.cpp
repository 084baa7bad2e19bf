#include "fuse/prove/Order.h"

#include "support/CallEffects.h"
#include "support/CallGraph.h"
#include "support/LoopAnalyses.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

/// Whether `I` can show what a thread that is still running has written.
static bool readsOtherThread(const Instruction &I) {
  return isa<FenceInst>(I) || kmpc::isCall(&I, Fn::Flush) ||
         ((I.isAtomic() || I.isVolatile()) && !I.use_empty());
}

static bool callsReaderOfOtherThread(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledFunction() && needsDefinition(*Call) &&
         any_of(findReached(*Call->getCalledFunction()), [](const Function *F) {
           return any_of(instructions(*F), readsOtherThread);
         });
}

AtomicCmpXchgInst *findRetriedExchange(const Loop &L) {
  Value *Result = nullptr;
  BasicBlock *Block = L.getHeader(), *Exit = nullptr;
  if (L.getNumBlocks() != 1 ||
      !match(Block->getTerminator(),
             m_Br(m_ExtractValue<1>(m_Value(Result)), Exit, Block)) ||
      Block != L.getHeader())
    return nullptr;
  auto *Exchange = dyn_cast<AtomicCmpXchgInst>(Result);
  auto *Expected =
      Exchange ? dyn_cast<PHINode>(Exchange->getCompareOperand()) : nullptr;
  return Expected && Expected->getParent() == Block &&
                 match(Expected->getIncomingValueForBlock(Block),
                       m_ExtractValue<0>(m_Specific(Exchange)))
             ? Exchange
             : nullptr;
}

/// Whether `L` runs its course whatever other threads do. A limit on the tries
/// is not enough: the program may count on one of them to succeed.
static bool ignoresOthers(const Loop &L, ScalarEvolution &SE) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  const bool HandsOutWork = any_of(Exiting, [](const BasicBlock *Block) {
    const auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    const auto *Condition = Test && Test->isConditional()
                                ? dyn_cast<Instruction>(Test->getCondition())
                                : nullptr;
    return Condition && isMarker(*Condition);
  });
  return HandsOutWork || findRetriedExchange(L) ||
         !isa<SCEVCouldNotCompute>(SE.getBackedgeTakenCount(&L));
}

SmallVector<const Instruction *> findWaits(Function &F) {
  LoopAnalyses Analyses(F);
  const bool HasOtherCycles = hasIrregularCycle(F, Analyses.LI);
  auto MayRepeatOnResult = [&](const BasicBlock *Block) {
    const Loop *L = Analyses.LI.getLoopFor(Block);
    while (L && ignoresOthers(*L, Analyses.SE))
      L = L->getParentLoop();
    return L || HasOtherCycles;
  };
  SmallVector<const Instruction *> Waits;
  for (const Instruction &I : instructions(F))
    if (readsOtherThread(I) ? MayRepeatOnResult(I.getParent())
                            : callsReaderOfOtherThread(I))
      Waits.push_back(&I);
  return Waits;
}

} // namespace xteam::fuse
