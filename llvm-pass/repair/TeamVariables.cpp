// All threads of an SPMD kernel run the code around its parallel region, so
// each has its own copy of the variables that they should share there: those
// that `teams` or `target` makes private. For the length of the region, this
// puts the first thread's copy in shared memory.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

/// A larger variable stays as it is, which is right if the region only reads it
/// or reduces into it.
static constexpr uint64_t MaxBytes = 1024;

/// Whether `F` runs outside any parallel region of an SPMD kernel.
static bool isSpmdTeamCode(Function &F) {
  if (!callsTo(F, "__kmpc_target_init").empty()) {
    GlobalVariable *Environment = findEnvironment(F);
    return Environment && readField(*Environment, ModeField) == SpmdModeBit;
  }
  auto *Call = F.hasOneUse() ? dyn_cast<CallInst>(F.user_back()) : nullptr;
  return F.getName().contains("_omp_outlined") && Call &&
         Call->getCalledFunction() == &F &&
         isSpmdTeamCode(*Call->getFunction());
}

static void share(AllocaInst &Local, uint64_t Bytes, StoreInst &Capture,
                  CallInst &Parallel) {
  constexpr unsigned SharedAddressSpace = 3;
  IRBuilder<> Builder(&Capture);
  Type *Buffer = ArrayType::get(Builder.getInt8Ty(), Bytes);
  auto *Global =
      new GlobalVariable(*Local.getModule(), Buffer, /*isConstant=*/false,
                         GlobalValue::InternalLinkage, PoisonValue::get(Buffer),
                         "xteam_team_variable", nullptr,
                         GlobalValue::NotThreadLocal, SharedAddressSpace);
  Global->setAlignment(Local.getAlign());
  Value *Shared = Builder.CreateAddrSpaceCast(Global, Builder.getPtrTy());
  Value *Own = Builder.CreateAddrSpaceCast(&Local, Builder.getPtrTy());

  // The address of an array section lies before its private copy.
  Capture.setOperand(
      0, Builder.CreatePtrAdd(
             Shared, Builder.CreatePtrDiff(Builder.getInt8Ty(),
                                           Capture.getValueOperand(), Own)));
  callRuntime(Builder, "copy_on_first_thread", Effect::Collective,
              Builder.getVoidTy(), {Shared, Own, Builder.getInt64(Bytes)});
  Builder.SetInsertPoint(Parallel.getNextNode());
  callRuntime(Builder, "copy_on_first_thread", Effect::Collective,
              Builder.getVoidTy(), {Own, Shared, Builder.getInt64(Bytes)});
}

bool repair::shareTeamVariables(Module &M) {
  bool Changed = false;
  for (CallInst *Parallel : allCallsTo(M, "__kmpc_parallel_60")) {
    if (!Parallel->getArgOperand(RegionArgument)
             ->getName()
             .contains("_omp_outlined") ||
        !isSpmdTeamCode(*Parallel->getFunction()))
      continue;
    const Value *List =
        getUnderlyingObject(Parallel->getArgOperand(CapturesArgument));
    SmallVector<StoreInst *> Captures;
    for (Instruction &I : *Parallel->getParent())
      if (auto *Store = dyn_cast<StoreInst>(&I))
        if (getUnderlyingObject(Store->getPointerOperand()) == List)
          Captures.push_back(Store);

    for (StoreInst *Capture : Captures) {
      auto *Local =
          dyn_cast<AllocaInst>(getUnderlyingObject(Capture->getValueOperand()));
      const std::optional<TypeSize> Bytes =
          Local ? Local->getAllocationSize(M.getDataLayout()) : std::nullopt;
      if (Bytes && *Bytes <= MaxBytes) {
        share(*Local, *Bytes, *Capture, *Parallel);
        Changed = true;
      }
    }
  }
  return Changed;
}
