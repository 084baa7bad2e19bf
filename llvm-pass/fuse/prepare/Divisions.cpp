// GPUs divide in software. A collapsed loop divides its index, and what remains
// of that, by trip counts. Each is inverted once, and each division becomes a
// multiplication. LLVM does the same for divisors that are constants.

#include "fuse/prepare/Prepare.h"

#include "fuse/model/LoopNest.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

static void replace(Instruction &I, const Loop &L) {
  const unsigned Opcode = I.getOpcode();
  const bool IsSigned =
      Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  // If the loop never reaches the division, the divisor may be poison.
  Value *Divisor = B.CreateIntCast(B.CreateFreeze(I.getOperand(1)),
                                   B.getInt64Ty(), IsSigned);
  Value *Reciprocal = callRuntime(B, Runtime::Reciprocal, Divisor);

  B.SetInsertPoint(&I);
  const auto Kind = IsSigned ? abi::Division::Signed : abi::Division::Unsigned;
  Value *Quotient = B.CreateTrunc(
      callRuntime(B, Runtime::Divide,
                  {B.CreateIntCast(I.getOperand(0), B.getInt64Ty(), IsSigned),
                   Divisor, Reciprocal,
                   B.getInt32(static_cast<uint32_t>(Kind))}),
      I.getType());
  I.replaceAllUsesWith(
      Opcode == Instruction::SDiv || Opcode == Instruction::UDiv
          ? Quotient
          : B.CreateSub(I.getOperand(0),
                        B.CreateMul(Quotient, I.getOperand(1))));
  I.eraseFromParent();
}

/// A division is nothing beside a whole row.
static bool hasLightIterations(const LoopNest &Nest, Mapping Map) {
  return Nest.level() != Level::Teams || Map == Mapping::ThreadPerTeam;
}

void markDimensions(Function &F, Mapping Map) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  for (const LoopNest &Nest : findLoops(F))
    if (const Loop *L = Nest.loop(LI); L && L->getLoopPreheader() &&
                                       L->getLoopLatch() &&
                                       hasLightIterations(Nest, Map))
      Nest.markDimensions(*L, DT);
}

void replaceDivisions(Function &F, Mapping Map) {
  const DominatorTree DT(F);
  const LoopInfo LI(DT);
  for (const LoopNest &Nest : findLoops(F))
    if (const Loop *L = Nest.loop(LI);
        L && L->getLoopPreheader() && hasLightIterations(Nest, Map))
      for (Instruction *Division : Nest.splits(*L))
        if (!isa<Constant>(Division->getOperand(1)))
          replace(*Division, *L);
}

} // namespace xteam::fuse
