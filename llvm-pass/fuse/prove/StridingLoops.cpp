#include "fuse/prove/StridingLoops.h"

#include "fuse/prove/InnerLoop.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static std::optional<StridingLoop> matchStriding(Loop &L) {
  if (!L.isInnermost() || !testsAtTop(L))
    return std::nullopt;
  auto *Branch = cast<BranchInst>(L.getHeader()->getTerminator());
  auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
  if (!Test)
    return std::nullopt;
  const bool IsSwapped = L.isLoopInvariant(Test->getOperand(0));
  Value *Tested = Test->getOperand(IsSwapped);
  StridingLoop Found{
      &L, dyn_cast<PHINode>(Tested), nullptr, Test->getOperand(!IsSwapped),
      IsSwapped ? Test->getSwappedPredicate() : Test->getPredicate()};
  if (!L.contains(Branch->getSuccessor(0)))
    Found.GoesOnIf = CmpInst::getInversePredicate(Found.GoesOnIf);
  if (!Found.Phi || Found.Phi->getParent() != L.getHeader() ||
      !L.isLoopInvariant(Found.Bound) ||
      !(Tested->getType()->isIntegerTy(32) ||
        Tested->getType()->isIntegerTy(64)) ||
      !(ICmpInst::isLT(Found.GoesOnIf) || ICmpInst::isLE(Found.GoesOnIf)) ||
      !match(Found.Phi->getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(Tested), m_Value(Found.Step))) ||
      !L.isLoopInvariant(Found.Step))
    return std::nullopt;
  return Found;
}

SmallVector<StridingLoop> findStridingLoops(Function &F, const LoopInfo &LI) {
  const MemoryVisibility Memory(F);
  SmallVector<StridingLoop> All;
  for (Loop *L : LI.getLoopsInPreorder()) {
    const auto Found = matchStriding(*L);
    if (!Found)
      continue;
    bool Loads = false, IsPlain = true;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block) {
        Loads |= Memory.readBy(I) == Visibility::Public;
        IsPlain &= Memory.writtenBy(I) < Visibility::Public && !isMarker(I);
      }
    if (Loads && IsPlain)
      All.push_back(*Found);
  }
  return All;
}

} // namespace xteam::fuse
