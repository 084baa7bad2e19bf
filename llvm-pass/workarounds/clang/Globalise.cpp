// Moves variables that other threads must reach off the stack. Clang leaves
// there those of `copyprivate`, and in a generic kernel temporaries, class
// parameters and, with debug information, some reduction items. Variables that
// are too large for the stack go the same way.

#include "kmpc/Fortran.h"
#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "kmpc/Parallel.h"
#include "kmpc/Variables.h"
#include "support/CallEffects.h"
#include "support/CallGraph.h"
#include "support/Emit.h"
#include "support/Flow.h"
#include "support/Memory.h"
#include "workarounds/Workarounds.h"
#include "llvm/Demangle/Demangle.h"

namespace xteam::workarounds {

/// A kernel stores its parameters before it starts, when there is no heap yet.
static void delayParameters(Function &F) {
  for (CallInst *Init : kmpc::callsTo(F, Fn::TargetInit))
    for (Instruction &I : make_early_inc_range(make_range(
             std::next(Init->getReverseIterator()), Init->getParent()->rend())))
      if (!isa<AllocaInst>(I.stripPointerCasts()))
        I.moveBeforePreserving(kmpc::startOfOwnCode(F)->getIterator());
}

static void globalise(AllocaInst &Local) {
  Function &F = *Local.getFunction();
  if (!Local.isStaticAlloca())
    return F.getContext().emitError(
        "in " + demangle(F.getName()) +
        ", other threads of a GPU cannot reach what 'alloca' gives, or a "
        "copyprivate variable of run-time length; use an array of constant "
        "length");
  delayParameters(F);
  IRBuilder<> B(kmpc::startOfOwnCode(F));
  const auto Variable = kmpc::GlobalisedVariable::emit(B, bytesOf(Local));
  CallInst *Block = Variable.Call;
  Block->addRetAttr(
      Attribute::getWithAlignment(F.getContext(), Local.getAlign()));
  for (Instruction *End : kmpc::endsOfOwnCode(F)) {
    B.SetInsertPoint(End);
    Variable.emitRelease(B);
  }

  // On AMD, the program uses a local through a cast to a generic pointer.
  for (User *U : make_early_inc_range(Local.users()))
    if (isa<LifetimeIntrinsic>(U))
      cast<Instruction>(U)->eraseFromParent();
    else if (auto *Cast = dyn_cast<AddrSpaceCastInst>(U)) {
      Cast->replaceAllUsesWith(Block);
      Cast->eraseFromParent();
    }
  if (Local.getType() == Block->getType())
    Local.replaceAllUsesWith(Block);
  if (Local.use_empty())
    Local.eraseFromParent();
}

/// Whether the main thread of a generic kernel may run `F`.
static bool mayRunOnMainThread(Function &F) {
  // An outlined function whose address is taken is a region, or leads to one.
  if (kmpc::isClangDeviceRegion(F) && F.hasAddressTaken())
    return false;
  if (Function *Region = kmpc::regionAround(F))
    return mayRunOnMainThread(*Region);
  if (!kmpc::isNamedAfterTarget(F))
    return true;
  const auto Environment = kmpc::KernelEnvironment::around(F);
  return Environment && !Environment->isSpmd();
}

/// Another file or a function pointer may hide a region.
static bool mayOpenRegion(Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  if (const auto Open = kmpc::ParallelCall::match(Call))
    return Open->hasWrapper();
  const Function *Callee = Call->getCalledFunction();
  return (!Callee || (Callee->isDeclaration() && !kmpc::isEntryPoint(*Callee) &&
                      !kmpc::isRoutine(*Callee))) &&
         classify(*Call) == CallKind::Unknown;
}

/// The functions during which workers may run a parallel region.
static FunctionSet findOpeners(Module &M) {
  FunctionSet Openers;
  for (Function &F : M)
    if (any_of(instructions(F), mayOpenRegion) && mayRunOnMainThread(F))
      Openers.insert(&F);
  for (size_t Next = 0; Next < Openers.size(); ++Next)
    for (CallInst *Call : callsOf(*Openers[Next]))
      if (mayRunOnMainThread(*Call->getFunction()))
        Openers.insert(Call->getFunction());
  return Openers;
}

static AllocaInst *copyToStack(Argument &Parameter) {
  Function &F = *Parameter.getParent();
  AllocaInst *Copy = createStackSlot(F, Parameter.getParamByValType());
  Copy->setAlignment(Parameter.getParamAlign().value_or(Copy->getAlign()));
  Parameter.replaceAllUsesWith(Copy);
  IRBuilder<> B(kmpc::startOfOwnCode(F));
  B.CreateMemCpy(Copy, Copy->getAlign(), &Parameter, Copy->getAlign(),
                 bytesOf(*Copy));
  return Copy;
}

static bool mayReachWorkers(Value &Variable) {
  const Flow Address = followAddress(Variable);
  return Address.Escapes || Address.EntersRegion;
}

void globaliseTemporaries(Module &M) {
  // Flang's generic kernels run without workers.
  if (kmpc::isFromFlang(M))
    return;
  SmallVector<AllocaInst *> Locals;
  for (Function *F : findOpeners(M)) {
    for (AllocaInst *Local : allOf<AllocaInst>(*F))
      if (mayReachWorkers(*Local))
        Locals.push_back(Local);
    for (Argument &Parameter : F->args())
      if (Parameter.hasByValAttr() && mayReachWorkers(Parameter))
        Locals.push_back(copyToStack(Parameter));
  }
  for (AllocaInst *Local : Locals)
    globalise(*Local);
}

void globaliseCopyprivates(Module &M) {
  SetVector<AllocaInst *> Locals;
  for (const auto Call : kmpc::CopyprivateCall::in(M))
    for (StoreInst *Store : kmpc::storesIntoList(Call.list()))
      if (AllocaInst *Local = kmpc::storedLocal(*Store))
        Locals.insert(Local);
  for (AllocaInst *Local : Locals)
    globalise(*Local);
}

void globaliseHugeLocals(Module &M) {
  for (Function &F : M)
    for (AllocaInst *Local : fixedVariables(F))
      if (bytesOf(*Local) > maxVariableBytes(F))
        globalise(*Local);
}

} // namespace xteam::workarounds
