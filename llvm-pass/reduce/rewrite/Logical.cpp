// In `all = all && x[i] > 0` each load waits for the iteration before. Any
// iteration may be the first of its thread, so each may start from the initial
// value and be combined afterwards.

#include "Rewrite.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {

/// Whether a branch tests the value's truth, and nothing else.
static bool decidesBranch(const Value *V) {
  return any_of(V->users(), [](const User *U) {
    return isa<BranchInst>(U) ||
           ((isa<CastInst>(U) || match(U, m_ICmp(m_Value(), m_Zero()))) &&
            decidesBranch(U));
  });
}

static void detach(const Reduction &R, const WorkLoop &Work, const Loop &L) {
  Function &F = *Work.Begin->getFunction();
  AllocaInst *Item = R.item(0);
  IRBuilder<> B(Work.Begin);
  Type *Bits = B.getIntNTy(bytesOf(*Item) * 8);
  Value *Initial = B.CreateAlignedLoad(Bits, Item, Item->getAlign());
  Value *Running = createStackSlot(F, Bits);
  B.SetInsertPoint(
      L.getHeader()->getTerminator()->getSuccessor(0)->getFirstInsertionPt());
  B.CreateStore(B.CreateAlignedLoad(Bits, Item, Item->getAlign()), Running);
  B.CreateAlignedStore(Initial, Item, Item->getAlign());

  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  B.SetCurrentDebugLocation(R.Call->getDebugLoc());
  SmallVector<Value *, 2> Lists;
  for (Value *Side : {static_cast<Value *>(Item), Running}) {
    Value *List = createStackSlot(F, B.getPtrTy());
    B.CreateStore(B.CreateAddrSpaceCast(Side, B.getPtrTy()), List);
    Lists.push_back(B.CreateAddrSpaceCast(List, B.getPtrTy()));
  }
  B.CreateCall(R.combiner(), Lists);
}

void detachLogicalUpdates(Kernel &K) {
  const SmallVector<WorkLoop> Loops = findLoops(K.F);
  if (K.Plan.Shape != abi::LoopShape::Grid || K.Writes || !K.Observer.empty() ||
      Loops.size() != 1)
    return;
  const DominatorTree DT(K.F);
  const LoopInfo LI(DT);
  const Loop *L = Loops.front().loop(LI);
  if (!L || !L->getLoopLatch() || !L->isInnermost() ||
      !match(
          L->getHeader()->getTerminator(),
          m_Br(m_Specific(Loops.front().More), m_BasicBlock(), m_BasicBlock())))
    return;
  for (const Reduction &R : findReductions(K.F)) {
    if (R.scope() != Scope::Parallel || R.numItems() != 1 ||
        !R.item(0)->getAllocatedType()->isIntegerTy())
      continue;
    const auto Accesses = accessesOf(R.item(0));
    if (Accesses && any_of(*Accesses, [&](const Access &A) {
          return isa<LoadInst>(A.User) && L->contains(A.User) &&
                 decidesBranch(A.User);
        })) {
      detach(R, Loops.front(), *L);
      inlineCallees(K.F);
      simplify(K.F);
      return;
    }
  }
}

} // namespace xteam
