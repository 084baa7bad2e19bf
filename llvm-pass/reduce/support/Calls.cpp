#include "Calls.h"

#include "FusedRuntime.h"
#include "Markers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace xteam {

static constexpr unsigned MaxInlinedInstructions = 50000;
static constexpr unsigned MaxInlineDepth = 24;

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

static bool canInline(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      isMathCall(Call) || classifyDirectly(Call) != CallKind::Unknown)
    return false;
  // At -O0 the program's functions are noinline and optnone, and clang's own
  // are noinline.
  return (!Callee->hasFnAttribute(Attribute::NoInline) ||
          Callee->hasOptNone() || Callee->getName().contains("omp_")) &&
         isInlineViable(*Callee).isSuccess();
}

/// Flang leaves some where they are used, and there they never become
/// registers.
static void moveAllocasToEntry(Function &F) {
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : make_early_inc_range(Block))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && !Slot->isArrayAllocation())
        Slot->moveBefore(F.getEntryBlock().begin());
}

/// LLVM would learn that only from inlining it.
static void markAsPure(CallBase &Math) {
  Math.setDoesNotThrow();
  Math.addFnAttr(Attribute::WillReturn);
  if (any_of(Math.args(),
             [](const Value *Arg) { return Arg->getType()->isPointerTy(); }))
    Math.setOnlyAccessesArgMemory();
  else
    Math.setDoesNotAccessMemory();
}

void inlineCallees(Function &F) {
  SmallVector<std::pair<CallBase *, unsigned>> Pending;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Pending.emplace_back(Call, 0);
  moveAllocasToEntry(F);
  unsigned Size = F.getInstructionCount();
  for (size_t Index = 0; Index < Pending.size(); ++Index) {
    auto [Call, Depth] = Pending[Index];
    if (isMathCall(*Call))
      markAsPure(*Call);
    if (Depth == MaxInlineDepth || Size > MaxInlinedInstructions ||
        !canInline(*Call))
      continue;
    Size += Call->getCalledFunction()->getInstructionCount();
    moveAllocasToEntry(*Call->getCalledFunction());
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                       /*InsertLifetime=*/false)
            .isSuccess())
      for (CallBase *Inner : Info.InlinedCallSites)
        Pending.emplace_back(Inner, Depth + 1);
  }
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

void syncTeam(IRBuilderBase &B) {
  callRuntime(B, "group_sync", Effect::Collective, B.getVoidTy(),
              B.getInt32(abi::WholeTeam));
}

} // namespace xteam
