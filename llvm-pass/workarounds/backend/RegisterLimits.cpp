// A team of more than 256 threads leaves each fewer registers than a function
// may want. ptxas holds a function to the limit of the kernels that call it,
// unless it is visible or its address is taken: then the link fails. So this
// hides the functions of such kernels, puts a number in place of each address,
// and turns the calls through those addresses into switches.

#include "Limits.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace xteam::workarounds {

static bool limitsRegisters(const Function &Kernel) {
  const Attribute Bound = Kernel.getFnAttribute("nvvm.maxntid");
  unsigned Threads = 0;
  // A bound of several dimensions is no number.
  return Kernel.hasFnAttribute("nvvm.maxnreg") ||
         Kernel.hasFnAttribute("nvvm.minctasm") ||
         (Bound.isValid() &&
          (Bound.getValueAsString().getAsInteger(10, Threads) ||
           Threads > abi::PortableTeamSize));
}

/// The back end calls constructors and destructors through their addresses.
static bool isInConstructorList(const User &U) {
  return isa<ConstantStruct>(U) && any_of(U.users(), [](const User *Array) {
           return any_of(Array->users(), [](const User *List) {
             return List->getName().starts_with("llvm.global_");
           });
         });
}

static bool takesAddress(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call ? !Call->isCallee(&U) : !isInConstructorList(*U.getUser());
}

static bool needsNumber(const Function &F) {
  return hasAddressInUse(F) && any_of(F.uses(), takesAddress);
}

using Numbers = MapVector<Function *, ConstantInt *>;

static void switchOverTargets(CallBase &Call, ArrayRef<Function *> Targets,
                              const Numbers &Numbered) {
  Function &F = *Call.getFunction();
  BasicBlock *Before = Call.getParent();
  BasicBlock *After = Before->splitBasicBlock(&Call, "called");
  Before->getTerminator()->eraseFromParent();

  IRBuilder<> B(&Call);
  PHINode *Result = nullptr;
  if (!Call.use_empty()) {
    Result = B.CreatePHI(Call.getType(), Targets.size());
    Call.replaceAllUsesWith(Result);
  }
  auto *NoFunction = BasicBlock::Create(F.getContext(), "no.function", &F);
  B.SetInsertPoint(NoFunction);
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();

  B.SetInsertPoint(Before);
  SwitchInst *Switch = B.CreateSwitch(
      B.CreatePtrToInt(Call.getCalledOperand(), B.getInt64Ty()), NoFunction);
  for (Function *Target : Targets) {
    ConstantInt *Number = Numbered.lookup(Target);
    if (!Number)
      continue;
    B.SetInsertPoint(BasicBlock::Create(F.getContext(), "call", &F, After));
    Switch->addCase(Number, B.GetInsertBlock());
    auto *Direct = cast<CallBase>(B.Insert(Call.clone()));
    Direct->setCalledFunction(Target);
    if (Result)
      Result->addIncoming(Direct, B.GetInsertBlock());
    B.CreateBr(After);
  }
  Call.eraseFromParent();
}

/// Returns the types of those whose address is taken. All functions of one type
/// may meet in a call, so they get numbers together.
static SmallPtrSet<Type *, 4> hideLimitedFunctions(Module &M,
                                                   WholeCallGraph &Graph) {
  SmallPtrSet<Type *, 4> Types;
  for (Function &Kernel : M) {
    if (!Kernel.hasKernelCallingConv() || !limitsRegisters(Kernel))
      continue;
    for (Function *F : Graph.from(Kernel)) {
      if (F->isDeclaration() || F->hasKernelCallingConv())
        continue;
      F->setLinkage(GlobalValue::InternalLinkage);
      F->setComdat(nullptr);
      if (needsNumber(*F))
        Types.insert(F->getFunctionType());
    }
  }
  return Types;
}

static void replaceAddresses(Module &M, const Numbers &Numbered) {
  removeFromUsedLists(M, [&](Constant *Listed) {
    return Numbered.contains(
        dyn_cast<Function>(Listed->stripPointerCastsAndAliases()));
  });
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (Numbered.contains(dyn_cast<Function>(Alias.getAliasee()))) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  for (auto [F, Number] : Numbered) {
    F->removeDeadConstantUsers();
    F->replaceUsesWithIf(ConstantExpr::getIntToPtr(Number, F->getType()),
                         takesAddress);
  }
}

void extendRegisterLimits(Module &M) {
  WholeCallGraph Graph(M);
  const SmallPtrSet<Type *, 4> Types = hideLimitedFunctions(M, Graph);
  if (Types.empty())
    return;

  // An odd pointer to a member function would mean a virtual one.
  constexpr uint64_t Spacing = 2;
  Numbers Numbered;
  SmallVector<CallBase *> Calls;
  for (Function &F : M) {
    if (Types.contains(F.getFunctionType()) && needsNumber(F))
      Numbered.insert({&F, ConstantInt::get(Type::getInt64Ty(M.getContext()),
                                            (Numbered.size() + 1) * Spacing)});
    for (CallBase *Call : allOf<CallBase>(F))
      if (Call->isIndirectCall() && Types.contains(Call->getFunctionType()))
        Calls.push_back(Call);
  }
  for (CallBase *Call : Calls)
    switchOverTargets(*Call, Graph.targetsOf(*Call), Numbered);
  replaceAddresses(M, Numbered);
}

} // namespace xteam::workarounds
