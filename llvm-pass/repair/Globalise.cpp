// Moves variables that other threads must reach off the stack, where clang
// leaves those of `copyprivate` and, with debug information, some reduction
// items of a generic kernel's teams.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

static void moveToHeap(AllocaInst &Local, uint64_t Size) {
  Function &F = *Local.getFunction();
  IRBuilder<> Builder(&Local);
  Value *Bytes = Builder.getInt64(Size);
  Value *Block = Builder.CreateCall(
      F.getParent()->getOrInsertFunction("__kmpc_alloc_shared",
                                         Builder.getPtrTy(), Bytes->getType()),
      Bytes);
  for (Instruction &I : instructions(F))
    if (isa<ReturnInst>(I))
      IRBuilder<>(&I).CreateCall(F.getParent()->getOrInsertFunction(
                                     "__kmpc_free_shared", Builder.getVoidTy(),
                                     Builder.getPtrTy(), Bytes->getType()),
                                 {Block, Bytes});

  // On AMD, the program uses a local through a cast to the generic address
  // space.
  for (User *U : make_early_inc_range(Local.users()))
    if (isa<LifetimeIntrinsic>(U))
      cast<Instruction>(U)->eraseFromParent();
    else if (isa<AddrSpaceCastInst>(U))
      U->replaceAllUsesWith(Block);
  if (Local.getType() == Block->getType())
    Local.replaceAllUsesWith(Block);
}

bool xteam::repair::globaliseVariables(Module &M) {
  constexpr unsigned ListArgument = 3;
  SetVector<AllocaInst *> Locals;
  for (CallInst *Call : allCallsTo(M, "__kmpc_copyprivate"))
    for (StoreInst *Store : storesIntoList(*Call, ListArgument))
      if (AllocaInst *Local = storedLocal(*Store))
        Locals.insert(Local);

  constexpr unsigned ItemsArgument = 4;
  for (CallInst *Call : allCallsTo(M, "__kmpc_nvptx_teams_reduce_nowait_v2")) {
    GlobalVariable *Environment = findEnvironment(*Call->getFunction());
    if (!Environment || readField(*Environment, ModeField) & SpmdModeBit ||
        !Call->getFunction()->getName().contains("_debug__"))
      continue;
    for (StoreInst *Store : storesIntoList(*Call, ItemsArgument))
      if (AllocaInst *Local = storedLocal(*Store))
        Locals.insert(Local);
  }

  for (AllocaInst *Local : Locals)
    if (const std::optional<TypeSize> Size =
            Local->getAllocationSize(M.getDataLayout()))
      moveToHeap(*Local, *Size);
    else
      M.getContext().emitError(
          Local,
          "a copyprivate variable on a GPU cannot have a run-time length");
  return !Locals.empty();
}
