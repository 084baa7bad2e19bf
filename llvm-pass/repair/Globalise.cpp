// Moves variables that other threads must reach off the stack. Clang leaves
// there those of `copyprivate`, and in a generic kernel temporaries, class
// parameters and, with debug information, some reduction items. Variables that
// are too large for the stack go the same way.

#include "flang/Passes.h"
#include "reduce/support/Kernel.h"
#include "reduce/support/Memory.h"
#include "repair/Repair.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

Instruction *repair::startOfOwnCode(Function &F) {
  for (CallInst *Init : callsTo(F, "__kmpc_target_init"))
    return &Init->getParent()->getTerminator()->getSuccessor(0)->front();
  return &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

static SmallVector<Instruction *> endsOfOwnCode(Function &F) {
  SmallVector<Instruction *> Ends;
  append_range(Ends, callsTo(F, "__kmpc_target_deinit"));
  if (Ends.empty())
    for (BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        Ends.push_back(Block.getTerminator());
  return Ends;
}

/// A kernel stores its parameters before it starts, which is too early for the
/// heap.
static void delayParameters(Function &F) {
  for (CallInst *Init : callsTo(F, "__kmpc_target_init"))
    for (Instruction &I : make_early_inc_range(make_range(
             std::next(Init->getReverseIterator()), Init->getParent()->rend())))
      if (!isa<AllocaInst>(I.stripPointerCasts()))
        I.moveBeforePreserving(startOfOwnCode(F)->getIterator());
}

static void moveToHeap(AllocaInst &Local) {
  Function &F = *Local.getFunction();
  if (!Local.isStaticAlloca())
    return F.getContext().emitError(
        "in " + demangle(F.getName()) +
        ", other threads of a GPU cannot reach what 'alloca' gives, or a "
        "copyprivate variable of run-time length; use an array of constant "
        "length");
  delayParameters(F);
  IRBuilder<> Builder(startOfOwnCode(F));
  Value *Bytes = Builder.getInt64(bytesOf(Local));
  CallInst *Block = Builder.CreateCall(
      F.getParent()->getOrInsertFunction("__kmpc_alloc_shared",
                                         Builder.getPtrTy(), Bytes->getType()),
      Bytes);
  Block->addRetAttr(
      Attribute::getWithAlignment(F.getContext(), Local.getAlign()));
  for (Instruction *End : endsOfOwnCode(F))
    IRBuilder<>(End).CreateCall(F.getParent()->getOrInsertFunction(
                                    "__kmpc_free_shared", Builder.getVoidTy(),
                                    Builder.getPtrTy(), Bytes->getType()),
                                {Block, Bytes});

  // On AMD, the program uses a local through a cast to the generic address
  // space.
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
  if (F.getName().contains("_omp_outlined") && F.hasAddressTaken())
    return false;
  // With debug information, it passes its arguments on to its code.
  if (F.getName().ends_with("_omp_outlined_debug__") && F.hasOneUse())
    return mayRunOnMainThread(*cast<Instruction>(F.user_back())->getFunction());
  if (!F.getName().starts_with("__omp_offloading_"))
    return true;
  GlobalVariable *Environment = findEnvironment(F);
  return Environment && !(readField(*Environment, ModeField) & SpmdModeBit);
}

/// Another file or a function pointer may hide a region.
static bool mayOpenRegion(Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  const StringRef Name = calleeName(I);
  if (Name == "__kmpc_parallel_60")
    return !isa<ConstantPointerNull>(Call->getArgOperand(WrapperArgument));
  return (Name.empty() || Call->getCalledFunction()->isDeclaration()) &&
         !Name.starts_with("__kmpc_") && !Name.starts_with("omp_") &&
         classify(*Call) == CallKind::Unknown;
}

/// The functions during which workers may run a parallel region.
static SetVector<Function *> findOpeners(Module &M) {
  SetVector<Function *> Openers;
  for (Function &F : M)
    if (any_of(instructions(F), mayOpenRegion) && mayRunOnMainThread(F))
      Openers.insert(&F);
  for (size_t Next = 0; Next < Openers.size(); ++Next)
    for (CallInst *Call : allCallsTo(M, Openers[Next]->getName()))
      if (mayRunOnMainThread(*Call->getFunction()))
        Openers.insert(Call->getFunction());
  return Openers;
}

static AllocaInst *copyToStack(Argument &Parameter) {
  BasicBlock &Entry = Parameter.getParent()->getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.begin());
  AllocaInst *Copy = Builder.CreateAlloca(Parameter.getParamByValType());
  Copy->setAlignment(Parameter.getParamAlign().value_or(Copy->getAlign()));
  Parameter.replaceAllUsesWith(Copy);
  Builder.SetInsertPoint(startOfOwnCode(*Parameter.getParent()));
  Builder.CreateMemCpy(Copy, Copy->getAlign(), &Parameter, Copy->getAlign(),
                       bytesOf(*Copy));
  return Copy;
}

static bool mayReachWorkers(Value &Variable) {
  const Flow Address = followAddress(Variable);
  return Address.Escapes || Address.EntersRegion;
}

bool repair::globaliseTemporaries(Module &M) {
  // Its generic kernels have no workers.
  if (flang::isFromFlang(M))
    return false;
  SmallVector<AllocaInst *> Locals;
  for (Function *F : findOpeners(M)) {
    for (Instruction &I : instructions(F))
      if (isa<AllocaInst>(I) && mayReachWorkers(I))
        Locals.push_back(cast<AllocaInst>(&I));
    for (Argument &Parameter : F->args())
      if (Parameter.hasByValAttr() && mayReachWorkers(Parameter))
        Locals.push_back(copyToStack(Parameter));
  }
  for (AllocaInst *Local : Locals)
    moveToHeap(*Local);
  return !Locals.empty();
}

bool repair::globaliseCopyprivates(Module &M) {
  constexpr unsigned ListArgument = 3;
  SetVector<AllocaInst *> Locals;
  for (CallInst *Call : allCallsTo(M, "__kmpc_copyprivate"))
    for (StoreInst *Store : storesIntoList(*Call, ListArgument))
      if (AllocaInst *Local = storedLocal(*Store))
        Locals.insert(Local);
  for (AllocaInst *Local : Locals)
    moveToHeap(*Local);
  return !Locals.empty();
}

uint64_t repair::maxStackBytes(const Function &F) {
  // AMD's frames end just under 128 KiB on gfx9, and 256 KiB since. NVIDIA sets
  // a frame aside for all threads that could run, so no memory holds more.
  const StringRef Processor = F.getFnAttribute("target-cpu").getValueAsString();
  return Processor.starts_with("gfx9") ? 124 << 10 : 248 << 10;
}

bool repair::globaliseHugeLocals(Module &M) {
  SmallVector<AllocaInst *> Locals;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && Local->isStaticAlloca() &&
          bytesOf(*Local) > maxStackBytes(F))
        Locals.push_back(Local);
  for (AllocaInst *Local : Locals)
    moveToHeap(*Local);
  return !Locals.empty();
}
