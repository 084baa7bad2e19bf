#include "Calls.h"

#include "FusedRuntime.h"
#include "Markers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace xteam {

StringRef calleeName(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

SmallVector<CallInst *> callsTo(Function &F, StringRef Prefix) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (calleeName(I).starts_with(Prefix))
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

bool isMathCall(const Instruction &I) {
  const StringRef Name = calleeName(I);
  return Name.starts_with("__nv_") || Name.starts_with("__ocml_") ||
         is_contained({"__muldc3", "__mulsc3", "__divdc3", "__divsc3"}, Name);
}

static CallKind classifyByName(StringRef Name) {
  return StringSwitch<CallKind>(Name)
      .Cases({"printf", "vprintf", "puts", "abort", "__assert_fail",
              "__assertfail", "__kmpc_flush", "__kmpc_alloc_shared",
              "__kmpc_free_shared"},
             CallKind::Acts)
      .Cases({"omp_get_team_num", "omp_get_num_teams"}, CallKind::ObservesTeam)
      .Cases({"omp_is_initial_device", "omp_get_device_num"},
             CallKind::Computes)
      .Default(CallKind::Unknown);
}

bool usesTeamMemory(const Instruction &I) {
  return any_of(I.operands(), [](const Value *Operand) {
    if (!Operand->getType()->isPointerTy())
      return false;
    const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Operand));
    // AMD's has the same number.
    return Global && Global->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
  });
}

static CallKind classifyDirectly(const CallBase &Call) {
  if (isMarker(Call) || isMathCall(Call) ||
      calleeName(Call).starts_with(RuntimePrefix))
    return CallKind::Computes;
  if (Call.isInlineAsm())
    return CallKind::ObservesThread;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return CallKind::Unknown;
  if (Callee->isTargetIntrinsic())
    return Call.arg_empty() || Callee->isConvergent() ||
                   !Call.doesNotAccessMemory() ||
                   Callee->getName().contains("mbcnt")
               ? CallKind::ObservesThread
               : CallKind::Computes;
  // A clock differs from thread to thread.
  if (is_contained({Intrinsic::readcyclecounter, Intrinsic::readsteadycounter},
                   Callee->getIntrinsicID()))
    return CallKind::ObservesThread;
  if (Callee->isIntrinsic())
    return Call.doesNotReturn() ? CallKind::Acts : CallKind::Computes;
  if (Callee->isDeclaration() && Callee->doesNotAccessMemory() &&
      !Callee->getName().starts_with("omp_"))
    return CallKind::Computes;
  return classifyByName(Callee->getName());
}

/// Whether `Root` and all that it calls are in sight, and observe nothing.
static bool isSelfContained(const Function *Root) {
  SmallSetVector<const Function *, 8> Reached;
  Reached.insert(Root);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    const Function *F = Reached[Index];
    if (!F || F->isDeclaration() || F->isInterposable())
      return false;
    for (const Instruction &I : instructions(*F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const CallKind Kind = Call ? classifyDirectly(*Call) : CallKind::Computes;
      if (usesTeamMemory(I) ||
          (Kind > CallKind::Acts && Kind != CallKind::Unknown))
        return false;
      if (Kind == CallKind::Unknown)
        Reached.insert(Call->getCalledFunction());
    }
  }
  return true;
}

CallKind classify(const CallBase &Call) {
  const CallKind Kind = classifyDirectly(Call);
  return Kind == CallKind::Unknown && isSelfContained(Call.getCalledFunction())
             ? CallKind::Acts
             : Kind;
}

bool needsDefinition(const CallBase &Call) {
  return classifyDirectly(Call) == CallKind::Unknown;
}

SmallSetVector<const Function *, 16> findReached(const Function &Root) {
  SmallSetVector<const Function *, 16> Reached;
  Reached.insert(&Root);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (const Instruction &I : instructions(*Reached[Index]))
      for (const Value *Operand : I.operands())
        if (const auto *Named = dyn_cast<Function>(Operand))
          Reached.insert(Named);
  return Reached;
}

void markPointersNotCaptured(CallInst &Call) {
  for (Use &Arg : Call.args())
    if (Arg->getType()->isPointerTy())
      Call.addParamAttr(Call.getArgOperandNo(&Arg),
                        Attribute::getWithCaptureInfo(Call.getContext(),
                                                      CaptureInfo::none()));
}

CallInst *callRuntime(IRBuilderBase &B, StringRef Name, Effect Effects,
                      Type *Result, ArrayRef<Value *> Args) {
  SmallVector<Value *> Passed;
  SmallVector<Type *> Types;
  for (Value *Arg : Args) {
    if (Arg->getType()->isPointerTy())
      Arg = B.CreateAddrSpaceCast(Arg, B.getPtrTy());
    Passed.push_back(Arg);
    Types.push_back(Arg->getType());
  }
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       (RuntimePrefix + Name).str(),
                       FunctionType::get(Result, Types, /*isVarArg=*/false)),
                   Passed);
  Function *Callee = Call->getCalledFunction();
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  if (Effects == Effect::None) {
    Callee->setDoesNotAccessMemory();
    Callee->setSpeculatable();
  } else if (Effects == Effect::Collective) {
    Callee->setConvergent();
  } else {
    Callee->setOnlyAccessesArgMemory();
    if (Effects == Effect::ReadsArguments)
      Callee->setOnlyReadsMemory();
  }
  markPointersNotCaptured(*Call);
  // A call that can be inlined needs a location.
  if (DISubprogram *Within = Call->getFunction()->getSubprogram();
      Within && !Call->getDebugLoc())
    Call->setDebugLoc(DILocation::get(B.getContext(), 0, 0, Within));
  return Call;
}

Value *ask(IRBuilderBase &B, StringRef Query, ArrayRef<Value *> Args) {
  return callRuntime(B, Query, Effect::None, B.getInt32Ty(), Args);
}

void syncTeam(IRBuilderBase &B) {
  callRuntime(B, "group_sync", Effect::Collective, B.getVoidTy(),
              B.getInt32(abi::WholeTeam));
}

} // namespace xteam
