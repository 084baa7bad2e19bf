#include "fuse/prove/OrderedSums.h"

namespace xteam::fuse {

static std::optional<Term> matchAddition(Instruction &I, Value *Sum) {
  Term Added{nullptr, nullptr, I.getOpcode() == Instruction::FSub};
  if (match(&I, m_Intrinsic<Intrinsic::fmuladd>(m_Value(Added.Left),
                                                m_Value(Added.Right),
                                                m_Specific(Sum))))
    return Added;
  if (!match(&I, m_CombineOr(m_c_FAdd(m_Specific(Sum), m_Value(Added.Left)),
                             m_FSub(m_Specific(Sum), m_Value(Added.Left)))))
    return std::nullopt;
  // The back end would fuse these two in the loop that one thread runs.
  if (auto *Product = dyn_cast<BinaryOperator>(Added.Left);
      Product && Product->getOpcode() == Instruction::FMul &&
      Product->hasAllowContract() && I.hasAllowContract())
    return Term{Product->getOperand(0), Product->getOperand(1),
                Added.IsSubtracted};
  return Added;
}

/// `old = old compares to x ? old : x`, in any order of the operands.
static bool matchExtreme(OrderedSum &Sum, const Loop &L) {
  auto *Choice = dyn_cast<SelectInst>(
      Sum.Carried->getIncomingValueForBlock(L.getLoopLatch()));
  if (!Choice || !Choice->hasOneUse())
    return false;
  const bool KeepsIfTrue = Choice->getTrueValue() == Sum.Carried;
  Value *Other = KeepsIfTrue ? Choice->getFalseValue() : Choice->getTrueValue();
  auto *Test = dyn_cast<FCmpInst>(Choice->getCondition());
  if (!Test || !Test->hasOneUse() ||
      !is_contained(drop_begin(Choice->operands()), Sum.Carried) ||
      !is_contained(Test->operands(), Sum.Carried) ||
      !is_contained(Test->operands(), Other) || Other == Sum.Carried ||
      count_if(Sum.Carried->users(),
               [&](User *U) { return L.contains(cast<Instruction>(U)); }) != 2)
    return false;
  const CmpInst::Predicate OldFirst = Test->getOperand(0) == Sum.Carried
                                          ? Test->getPredicate()
                                          : Test->getSwappedPredicate();
  Sum.KeepsOldIf =
      KeepsIfTrue ? OldFirst : CmpInst::getInversePredicate(OldFirst);
  Sum.Additions[Choice] = {Other, nullptr, false};
  return true;
}

std::optional<OrderedSum> matchOrderedSum(PHINode &Carried, const Loop &L) {
  if (!Carried.getType()->isFloatTy() && !Carried.getType()->isDoubleTy())
    return std::nullopt;
  OrderedSum Sum;
  Sum.Carried = &Carried;
  if (matchExtreme(Sum, L))
    return Sum;
  // All values that the sum goes through, and the uses that pass them on.
  SmallSetVector<Value *, 8> Values;
  Use &AtLatch =
      Carried.getOperandUse(Carried.getBasicBlockIndex(L.getLoopLatch()));
  SmallPtrSet<const Use *, 8> Passes;
  const auto Follow = [&](Use &U) {
    Passes.insert(&U);
    Values.insert(U);
  };
  Follow(AtLatch);
  for (size_t Next = 0; Next < Values.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (I == &Carried)
      continue;
    if (!I || !L.contains(I) || I->getParent() == L.getHeader())
      return std::nullopt;
    if (isa<PHINode, SelectInst>(I)) {
      for (Use &Choice : drop_begin(I->operands(), isa<SelectInst>(I)))
        Follow(Choice);
    } else if (const auto Added = matchAddition(*I, &Carried)) {
      Sum.Additions[I] = *Added;
      Follow(*find(I->operands(), &Carried));
    } else {
      return std::nullopt;
    }
  }
  const bool IsHidden = all_of(Values, [&](Value *V) {
    return all_of(V->uses(), [&](Use &U) {
      return Passes.contains(&U) || !L.contains(cast<Instruction>(U.getUser()));
    });
  });
  return IsHidden && !Sum.Additions.empty() ? std::optional(Sum) : std::nullopt;
}

} // namespace xteam::fuse
