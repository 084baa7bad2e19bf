#include "link/Reach.h"

#include "reduce/support/Calls.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace xteam;

bool xteam::isInlinedRuntime(const Function &F) {
  return (F.getName().starts_with("__kmpc_") ||
          F.getName().starts_with(RuntimePrefix)) &&
         F.hasFnAttribute(Attribute::AlwaysInline);
}

bool xteam::hasAddressInUse(const Function &F) {
  return !F.hasKernelCallingConv() &&
         F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                           /*IgnoreAssumeLikeCalls=*/true,
                           /*IngoreLLVMUsed=*/true,
                           /*IgnoreARCAttachedCall=*/false,
                           /*IgnoreCastedDirectCall=*/true);
}

Reach::Reach(Module &M) {
  for (Function &F : M)
    if (hasAddressInUse(F))
      Addressed[F.getFunctionType()].push_back(&F);
}

const FunctionSet &Reach::successorsOf(Function &F) {
  auto [Entry, IsNew] = Successors.try_emplace(&F);
  FunctionSet &Found = Entry->second;
  if (!IsNew)
    return Found;
  for (Instruction &I : instructions(F)) {
    for (Value *Operand : I.operands())
      if (isa<Constant>(Operand))
        if (auto *Named =
                dyn_cast<Function>(Operand->stripPointerCastsAndAliases()))
          Found.insert(Named);
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Call->isIndirectCall() && !isInlinedRuntime(F))
      Found.insert_range(targetsOf(*Call));
  }
  return Found;
}

FunctionSet Reach::from(Function &Start) {
  FunctionSet Reached = successorsOf(Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Reached.insert_range(successorsOf(*Reached[Next]));
  return Reached;
}
