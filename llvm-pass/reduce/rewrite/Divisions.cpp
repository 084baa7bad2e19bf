// GPUs divide in software. A divisor that a loop does not change is inverted
// once, and each division becomes a multiplication.

#include "Rewrite.h"

#include "reduce/support/Calls.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xteam {

void replaceDivisions(Function &F) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  const SmallVector<WorkLoop> Loops = findLoops(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!I.isIntDivRem() || !I.getType()->isIntegerTy(64))
      continue;
    Value *Dividend = I.getOperand(0), *Divisor = I.getOperand(1);
    const auto *Around = find_if(Loops, [&](const WorkLoop &L) {
      return L.contains(&I, LI) && L.loop(LI)->isLoopInvariant(Divisor) &&
             !L.loop(LI)->isLoopInvariant(Dividend);
    });
    if (isa<Constant>(Divisor) || Around == Loops.end())
      continue;

    IRBuilder<> B(Around->loop(LI)->getLoopPreheader()->getTerminator());
    // The loop may never divide, and its divisor then be anything.
    Value *Reciprocal = callRuntime(B, "reciprocal", Effect::None, I.getType(),
                                    B.CreateFreeze(Divisor));
    const unsigned Opcode = I.getOpcode();
    const bool IsSigned =
        Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    B.SetInsertPoint(&I);
    CallInst *Quotient =
        callRuntime(B, "divide", Effect::None, I.getType(),
                    {Dividend, Divisor, Reciprocal, B.getInt32(IsSigned)});
    Quotient->getCalledFunction()->removeFnAttr(Attribute::Speculatable);
    I.replaceAllUsesWith(
        Opcode == Instruction::SDiv || Opcode == Instruction::UDiv
            ? Quotient
            : B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor)));
    I.eraseFromParent();
  }
}

} // namespace xteam
