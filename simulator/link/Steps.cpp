#include "Steps.h"

#include <llvm/Support/WithColor.h>

namespace xteam::sim {

void linkError(const Twine &Message) {
  WithColor::error(errs(), "xteam-sim") << Message << '\n';
  std::exit(1);
}

CallInst *callEngine(IRBuilder<> &B, StringRef Name, Type *Result,
                     ArrayRef<Value *> Arguments) {
  SmallVector<Value *> Passed;
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments) {
    if (Argument->getType()->isPointerTy())
      Argument = B.CreateAddrSpaceCast(Argument, B.getPtrTy());
    else
      Argument = B.CreateZExt(Argument, B.getInt64Ty());
    Passed.push_back(Argument);
    Types.push_back(Argument->getType());
  }
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("sim." + Name).str(), FunctionType::get(Result, Types, false)),
      Passed);
}

Value *registerAddress(IRBuilder<> &B, size_t Offset) {
  return B.CreatePtrAdd(callEngine(B, "registers", B.getPtrTy()),
                        B.getInt64(Offset));
}

SmallVector<Instruction *, 0> instructionsOf(Module &M) {
  SmallVector<Instruction *, 0> Result;
  for (Function &F : M)
    append_range(Result, make_pointer_range(instructions(F)));
  return Result;
}

} // namespace xteam::sim
