// GPUs divide in software. A collapsed loop divides its index, and what remains
// of that, by trip counts. Each is inverted once, and each division becomes a
// multiplication.

#include "Rewrite.h"

#include "FusedRuntime.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Simplify.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {

static bool isPartOfIndex(Value *V, const WorkLoop &Work, const Loop &L);

static bool dividesIndex(Value *V, const WorkLoop &Work, const Loop &L) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && I->isIntDivRem() && !isa<Constant>(I->getOperand(1)) &&
         L.isLoopInvariant(I->getOperand(1)) &&
         isPartOfIndex(I->getOperand(0), Work, L);
}

/// Whether `V` lies between zero and the index, given positive divisors.
static bool isPartOfIndex(Value *V, const WorkLoop &Work, const Loop &L) {
  Value *Whole = nullptr, *Divisor = nullptr;
  const APInt *Fixed = nullptr;
  if (match(V,
            m_CombineOr(m_IDiv(m_Value(Whole), m_StrictlyPositive(Fixed)),
                        m_IRem(m_Value(Whole), m_StrictlyPositive(Fixed)))) ||
      match(V, m_Sub(m_Value(Whole),
                     m_c_Mul(m_IDiv(m_Deferred(Whole), m_Value(Divisor)),
                             m_Deferred(Divisor)))))
    return isPartOfIndex(Whole, Work, L);
  return V == Work.Next || dividesIndex(V, Work, L);
}

static void replace(Instruction &I, const Loop &L) {
  const unsigned Opcode = I.getOpcode();
  const bool IsSigned =
      Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  // The loop may never divide, and its divisor then be anything.
  Value *Divisor = B.CreateIntCast(B.CreateFreeze(I.getOperand(1)),
                                   B.getInt64Ty(), IsSigned);
  Value *Reciprocal =
      callRuntime(B, "reciprocal", Effect::None, B.getInt64Ty(), Divisor);
  B.SetInsertPoint(&I);
  CallInst *Call = callRuntime(
      B, "divide", Effect::None, B.getInt64Ty(),
      {B.CreateIntCast(I.getOperand(0), B.getInt64Ty(), IsSigned), Divisor,
       Reciprocal,
       B.getInt32(static_cast<uint32_t>(IsSigned ? abi::Division::Signed
                                                 : abi::Division::Unsigned))});
  Call->getCalledFunction()->removeFnAttr(Attribute::Speculatable);
  Value *Quotient = B.CreateTrunc(Call, I.getType());
  I.replaceAllUsesWith(
      Opcode == Instruction::SDiv || Opcode == Instruction::UDiv
          ? Quotient
          : B.CreateSub(I.getOperand(0),
                        B.CreateMul(Quotient, I.getOperand(1))));
  I.eraseFromParent();
}

void replaceDivisions(Function &F) {
  hoistInvariants(F);
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  for (const WorkLoop &Work : findLoops(F)) {
    const Loop *L = Work.loop(LI);
    if (!L || !L->getLoopPreheader())
      continue;
    SmallVector<Instruction *> Divisions;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block)
        if (dividesIndex(&I, Work, *L))
          Divisions.push_back(&I);
    for (Instruction *Division : Divisions)
      replace(*Division, *L);
  }
}

} // namespace xteam
