#include "support/CallGraph.h"

#include "support/OwnCalls.h"

namespace xteam {

/// Grows `Reached` until `AddNext` has seen each of its functions.
static FunctionSet walk(FunctionSet Reached,
                        function_ref<void(Function &, FunctionSet &)> AddNext) {
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    AddNext(*Reached[Next], Reached);
  return Reached;
}

FunctionSet
findReached(ArrayRef<Function *> Roots,
            function_ref<bool(const Use &, const Function &)> Follows) {
  return walk({from_range, Roots}, [&](Function &F, FunctionSet &Reached) {
    for (Instruction &I : instructions(F))
      for (const Use &Operand : I.operands())
        if (auto *Named = dyn_cast<Function>(Operand);
            Named && Follows(Operand, *Named))
          Reached.insert(Named);
  });
}

FunctionSet findReached(Function &Root) {
  return findReached(&Root, [](const Use &, const Function &) { return true; });
}

FunctionSet findCalled(ArrayRef<Function *> Roots) {
  return findReached(Roots, [](const Use &Operand, const Function &Named) {
    return calleeOf(Operand.getUser()) == &Named && !kmpc::isEntryPoint(Named);
  });
}

FunctionSet findUsers(Function &Root) {
  return walk({from_range, ArrayRef<Function *>(&Root)},
              [](Function &F, FunctionSet &Users) {
                for (User *U : F.users())
                  if (auto *I = dyn_cast<Instruction>(U))
                    Users.insert(I->getFunction());
              });
}

bool hasAddressInUse(const Function &F) {
  return !F.hasKernelCallingConv() &&
         F.hasAddressTaken(nullptr, /*IgnoreCallbackUses=*/false,
                           /*IgnoreAssumeLikeCalls=*/true,
                           /*IngoreLLVMUsed=*/true,
                           /*IgnoreARCAttachedCall=*/false,
                           /*IgnoreCastedDirectCall=*/true);
}

WholeCallGraph::WholeCallGraph(Module &M) {
  for (Function &F : M)
    if (hasAddressInUse(F))
      Addressed[F.getFunctionType()].push_back(&F);
}

const FunctionSet &WholeCallGraph::successorsOf(Function &F) {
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

FunctionSet WholeCallGraph::from(Function &Start) {
  return walk(successorsOf(Start), [&](Function &F, FunctionSet &Reached) {
    Reached.insert_range(successorsOf(F));
  });
}

} // namespace xteam
