#include "support/CallEffects.h"

#include "support/CallGraph.h"
#include "support/Memory.h"
#include "support/OwnCalls.h"

namespace xteam {

bool isMathCall(const Instruction &I) {
  const StringRef Name = calleeName(I);
  return Name.starts_with("__nv_") || Name.starts_with("__ocml_") ||
         is_contained({"__muldc3", "__mulsc3", "__divdc3", "__divsc3"}, Name);
}

bool usesSharedMemory(const Instruction &I) {
  return any_of(I.operands(), [](const Value *Operand) {
    if (!Operand->getType()->isPointerTy())
      return false;
    const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Operand));
    return Global && Global->getAddressSpace() == SharedAddressSpace &&
           !Global->hasAttribute(TeamVariableAttribute);
  });
}

static CallKind classifyByName(const Function &Callee) {
  switch (kmpc::identify(&Callee)) {
  case Fn::DeviceQuery:
    return CallKind::Computes;
  case Fn::Flush:
  case Fn::AllocShared:
  case Fn::FreeShared:
    return CallKind::Acts;
  case Fn::TeamNumber:
  case Fn::NumTeams:
    return CallKind::ObservesTeam;
  case Fn::ThreadNumber:
  case Fn::NumThreads:
    return CallKind::AsksThread;
  default:
    return is_contained({"printf", "vprintf", "puts", "abort", "__assert_fail",
                         "__assertfail"},
                        Callee.getName())
               ? CallKind::Acts
               : CallKind::Unknown;
  }
}

/// Without a look at the callee's body.
static CallKind classifyDirectly(const CallBase &Call) {
  if (isMarker(Call) || isOwnCall(Call) || isMathCall(Call))
    return CallKind::Computes;
  if (Call.isInlineAsm())
    return CallKind::ObservesThread;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return CallKind::Unknown;
  // Those without arguments read registers, such as the thread's number. AMD's
  // mbcnt counts the lanes below the caller.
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
      !kmpc::isRoutine(*Callee))
    return CallKind::Computes;
  return classifyByName(*Callee);
}

bool needsDefinition(const CallBase &Call) {
  return classifyDirectly(Call) == CallKind::Unknown;
}

/// A direct call that needs a definition is judged by its callee's body.
static bool observesNothing(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const CallKind Kind = Call ? classifyDirectly(*Call) : CallKind::Computes;
  return !usesSharedMemory(I) &&
         (Kind <= CallKind::Acts ||
          (Kind == CallKind::Unknown && Call->getCalledFunction()));
}

/// Whether `Root` and all that it calls are in sight, and observe nothing.
static bool isSelfContained(Function &Root) {
  const FunctionSet Called =
      findReached(&Root, [](const Use &Operand, const Function &) {
        const auto *Call = dyn_cast<CallBase>(Operand.getUser());
        return Call && Call->isCallee(&Operand) && needsDefinition(*Call);
      });
  return all_of(Called, [](const Function *F) {
    return !F->isDeclaration() && !F->isInterposable() &&
           all_of(instructions(*F), observesNothing);
  });
}

CallKind classify(const CallBase &Call) {
  const CallKind Kind = classifyDirectly(Call);
  Function *Callee = Call.getCalledFunction();
  return Kind == CallKind::Unknown && Callee && isSelfContained(*Callee)
             ? CallKind::Acts
             : Kind;
}

} // namespace xteam
