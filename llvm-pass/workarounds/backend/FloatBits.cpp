// LLVM stores the low part of a register straight from that register. If
// floating-point arithmetic wrote it, ptxas (12.4 and 13.0) converts the number
// instead of taking its bits. This passes such bits through an integer
// instruction, which ptxas then drops. It runs last, where it hides nothing
// from the optimiser.

#include "LLVM.h"
#include "workarounds/Workarounds.h"
#include "llvm/IR/InlineAsm.h"

namespace xteam::workarounds {

/// The same value, last written by an integer instruction.
static Value *asPlainBits(IRBuilderBase &B, Value *V) {
  Type *Original = V->getType();
  const unsigned Bits = Original->getPrimitiveSizeInBits();
  if (Bits == 16 || Bits == 32 || Bits == 64) {
    Type *Integer = B.getIntNTy(Bits);
    const std::string Register = Bits == 16 ? "h" : Bits == 32 ? "r" : "l";
    CallInst *Copy = B.CreateCall(
        InlineAsm::get(FunctionType::get(Integer, Integer, false),
                       "or.b" + std::to_string(Bits) + " $0, $1, 0;",
                       "=" + Register + "," + Register,
                       /*hasSideEffects=*/false),
        B.CreateBitCast(V, Integer));
    Copy->setDoesNotAccessMemory();
    Copy->setDoesNotThrow();
    return B.CreateBitCast(Copy, Original);
  }
  if (const auto *Vector = dyn_cast<FixedVectorType>(Original))
    for (unsigned I = 0; I < Vector->getNumElements(); ++I)
      V = B.CreateInsertElement(V, asPlainBits(B, B.CreateExtractElement(V, I)),
                                I);
  return V;
}

/// Whether code generation may store a part of the first operand.
static bool exposesBits(const Instruction &I) {
  if (!isa<BitCastInst, StoreInst>(I) || isa<Constant>(I.getOperand(0)))
    return false;
  Type *Source = I.getOperand(0)->getType();
  if (!Source->isFPOrFPVectorTy())
    return false;
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getAlign().value() * 8 < Source->getScalarSizeInBits();
  // Bits that only go into assembly, this pass's own too, are not stored.
  return any_of(I.users(), [](const User *U) {
    const auto *Call = dyn_cast<CallInst>(U);
    return !Call || !Call->isInlineAsm();
  });
}

void storePlainBits(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_filter_range(instructions(F), exposesBits)) {
      IRBuilder<> B(&I);
      I.setOperand(0, asPlainBits(B, I.getOperand(0)));
    }
}

} // namespace xteam::workarounds
