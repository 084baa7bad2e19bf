#include "kmpc/Functions.h"

namespace xteam {

Function *calleeOf(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call ? Call->getCalledFunction() : nullptr;
}

StringRef calleeName(const Instruction &I) {
  const Function *Callee = calleeOf(&I);
  return Callee ? Callee->getName() : "";
}

SmallVector<CallInst *>
findCalls(Function &Within, function_ref<bool(const Function &)> IsWanted) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(Within))
    if (const Function *Callee = calleeOf(&I); Callee && IsWanted(*Callee))
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

SmallVector<CallInst *> callsOf(Function &Callee) {
  SmallVector<CallInst *> Calls;
  for (Use &Named : Callee.uses())
    if (auto *Call = dyn_cast<CallInst>(Named.getUser());
        Call && Call->isCallee(&Named))
      Calls.push_back(Call);
  return Calls;
}

namespace kmpc {

static ArrayRef<StringRef> namesOf(Fn Which) {
  switch (Which) {
#define KMPC_FUNCTION(Id, ...)                                                 \
  case Fn::Id: {                                                               \
    static constexpr StringRef Names[] = {__VA_ARGS__};                        \
    return Names;                                                              \
  }
#include "kmpc/Functions.def"
  case Fn::Other:
    return {};
  }
  llvm_unreachable("all functions are listed");
}

StringRef nameOf(Fn Which) { return namesOf(Which).front(); }

Fn identify(const Function *F) {
  static const StringMap<Fn> ByName = [] {
    StringMap<Fn> All;
    for (const int Index : seq(static_cast<int>(Fn::Other)))
      for (StringRef Name : namesOf(static_cast<Fn>(Index)))
        All[Name] = static_cast<Fn>(Index);
    return All;
  }();
  const auto Found = F ? ByName.find(F->getName()) : ByName.end();
  return Found != ByName.end() ? Found->second : Fn::Other;
}

bool isEntryPoint(const Function &F) {
  return F.getName().starts_with("__kmpc_");
}

bool isRoutine(const Function &F) { return F.getName().starts_with("omp_"); }

bool isCall(const Value *V, ArrayRef<Fn> Any) {
  return is_contained(Any, identify(calleeOf(V)));
}

SmallVector<CallInst *> callsTo(Function &Within, ArrayRef<Fn> Any) {
  return findCalls(Within, [&](const Function &Callee) {
    return is_contained(Any, identify(&Callee));
  });
}

SmallVector<CallInst *> callsTo(Module &Within, ArrayRef<Fn> Any) {
  SmallVector<CallInst *> Calls;
  for (const Fn Which : Any)
    for (StringRef Name : namesOf(Which))
      if (Function *Callee = Within.getFunction(Name))
        Calls.append(callsOf(*Callee));
  return Calls;
}

bool hasCall(Function &Within, ArrayRef<Fn> Any) {
  return !callsTo(Within, Any).empty();
}

CallInst *emitCall(IRBuilderBase &B, Fn Which, Type *Result,
                   ArrayRef<Value *> Args) {
  const auto Types = map_to_vector(Args, std::mem_fn(&Value::getType));
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          nameOf(Which), FunctionType::get(Result, Types, /*isVarArg=*/false)),
      Args);
}

Value *emitGlobalThreadNumber(IRBuilderBase &B, Value *Location) {
  return emitCall(B, Fn::GlobalThreadNumber, B.getInt32Ty(), Location);
}

} // namespace kmpc
} // namespace xteam
