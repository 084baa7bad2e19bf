// Flang emits most atomic updates, and clang those of mixed types, as a loop:
//
//   old = atomic load
//   do old = compare and exchange(old, old op x) until it succeeds
//
// This makes one atomic instruction of that.

#include "fuse/prepare/Prepare.h"

#include "fuse/prove/Order.h"
#include "support/Simplify.h"

namespace xteam::fuse {

/// Sets `Operand` to the `x` of `old op x`.
static std::optional<AtomicRMWInst::BinOp> matchOperator(Value *New, Value *Old,
                                                         Value *&Operand) {
  using enum AtomicRMWInst::BinOp;
  const auto Same = m_Specific(Old);
  const auto Other = m_Value(Operand);
  if (match(New, m_BitCast(m_c_FAdd(m_BitCast(Same), Other))))
    return FAdd;
  if (match(New, m_BitCast(m_FSub(m_BitCast(Same), Other))))
    return FSub;
  if (match(New, m_Sub(Same, Other)))
    return Sub;
  for (auto [Opcode, Operator] : {std::pair(Instruction::Add, Add),
                                  {Instruction::And, And},
                                  {Instruction::Or, Or},
                                  {Instruction::Xor, Xor}})
    if (match(New, m_c_BinOp(Opcode, Same, Other)))
      return Operator;
  if (!isa<MinMaxIntrinsic>(New) || !match(New, m_c_MaxOrMin(Same, Other)))
    return std::nullopt;
  const auto &Extreme = *cast<MinMaxIntrinsic>(New);
  if (Extreme.isSigned())
    return Extreme.isMin() ? Min : Max;
  return Extreme.isMin() ? UMin : UMax;
}

static bool replaceLoop(const Loop &L) {
  AtomicCmpXchgInst *Exchange = findRetriedExchange(L);
  if (!Exchange || Exchange->isVolatile() ||
      Exchange->getSuccessOrdering() != AtomicOrdering::Monotonic ||
      !L.isLoopInvariant(Exchange->getPointerOperand()))
    return false;
  BasicBlock *Block = L.getHeader();
  Value *Operand = nullptr;
  const auto Operator = matchOperator(Exchange->getNewValOperand(),
                                      Exchange->getCompareOperand(), Operand);
  if (!Operator || !L.isLoopInvariant(Operand) ||
      !(Operand->getType()->isIntegerTy() || Operand->getType()->isDoubleTy() ||
        Operand->getType()->isFloatTy()) ||
      any_of(*Block, [&](Instruction &I) {
        return (&I != Exchange && I.mayHaveSideEffects()) ||
               I.isUsedOutsideOfBlock(Block);
      }))
    return false;

  IRBuilder<>(Exchange).CreateAtomicRMW(
      *Operator, Exchange->getPointerOperand(), Operand, Exchange->getAlign(),
      AtomicOrdering::Monotonic, Exchange->getSyncScopeID());
  auto *Expected = cast<PHINode>(Exchange->getCompareOperand());
  auto *First = dyn_cast<LoadInst>(
      Expected->getIncomingValueForBlock(L.getLoopPredecessor()));
  cast<BranchInst>(Block->getTerminator())
      ->setCondition(ConstantInt::getTrue(Block->getContext()));
  for (Instruction *Gone : {static_cast<Instruction *>(Exchange),
                            static_cast<Instruction *>(Expected)}) {
    Gone->replaceAllUsesWith(PoisonValue::get(Gone->getType()));
    Gone->eraseFromParent();
  }
  if (First && First->use_empty() &&
      First->getOrdering() == AtomicOrdering::Monotonic && !First->isVolatile())
    First->eraseFromParent();
  return true;
}

void replaceExchangeLoops(Function &F) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  if (count_if(LI.getLoopsInPreorder(), [](const Loop *L) {
        return L->getLoopPredecessor() && replaceLoop(*L);
      }) != 0)
    simplify(F);
}

} // namespace xteam::fuse
