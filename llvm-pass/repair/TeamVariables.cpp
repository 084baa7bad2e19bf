// All threads of an SPMD kernel run the code around its parallel region, so
// each has its own copy of the variables that they should share there: those
// that `teams` or `target` makes private. For the length of the region, this
// puts the first thread's copy in shared memory. If that is too small, the team
// gets one thread.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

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

static AllocaInst &localAt(const Use &Address) {
  return *cast<AllocaInst>(getUnderlyingObject(Address));
}

/// One of run-time length counts as too large.
static uint64_t bytesAt(const Use &Address) {
  const AllocaInst &Local = localAt(Address);
  return Local.getAllocationSize(Local.getDataLayout())
      .value_or(TypeSize::getFixed(MaxSharedBytes + 1));
}

static void share(Use &Address, CallInst &Call) {
  constexpr unsigned SharedAddressSpace = 3;
  AllocaInst &Local = localAt(Address);
  IRBuilder<> Builder(cast<Instruction>(Address.getUser()));
  Value *Bytes = Builder.getInt64(bytesAt(Address));
  Type *Buffer = ArrayType::get(Builder.getInt8Ty(), bytesAt(Address));
  auto *Global =
      new GlobalVariable(*Local.getModule(), Buffer, /*isConstant=*/false,
                         GlobalValue::InternalLinkage, PoisonValue::get(Buffer),
                         "xteam_team_variable", nullptr,
                         GlobalValue::NotThreadLocal, SharedAddressSpace);
  Global->setAlignment(Local.getAlign());
  Value *Shared = Builder.CreateAddrSpaceCast(Global, Builder.getPtrTy());
  Value *Own = Builder.CreateAddrSpaceCast(&Local, Builder.getPtrTy());

  // The address of an array section lies before its private copy.
  Address.set(Builder.CreatePtrAdd(
      Shared, Builder.CreatePtrDiff(Builder.getInt8Ty(), Address, Own)));
  callRuntime(Builder, "copy_on_first_thread", Effect::Collective,
              Builder.getVoidTy(), {Shared, Own, Bytes});
  Builder.SetInsertPoint(Call.getNextNode());
  callRuntime(Builder, "copy_on_first_thread", Effect::Collective,
              Builder.getVoidTy(), {Own, Shared, Bytes});
}

void repair::shareDuring(CallInst &Call, ArrayRef<Use *> Addresses) {
  uint64_t Total = 0;
  for (const Use *Address : Addresses)
    Total += bytesAt(*Address);
  if (Total > MaxSharedBytes)
    return makeSerial(*findEnvironment(*Call.getFunction()));
  for (Use *Address : Addresses)
    share(*Address, Call);
}

/// A team's item needs no sharing if the region has its own reduction into it:
/// the first thread gets the result, and the step across teams takes in all.
static bool isReducedByRegion(AllocaInst &Local, Function &Region) {
  constexpr unsigned ListArgument = 4;
  if (callsTo(codeOf(Region), "__kmpc_nvptx_parallel_reduce").empty())
    return false;
  for (CallInst *Reduce :
       callsTo(*Local.getFunction(), "__kmpc_nvptx_teams_reduce"))
    for (StoreInst *Store : storesIntoList(*Reduce, ListArgument))
      if (storedLocal(*Store) == &Local)
        return true;
  return false;
}

bool repair::shareTeamVariables(Module &M) {
  // Sharing one this small costs little, even if it is not needed.
  constexpr uint64_t SmallBytes = 64;
  bool Changed = false;
  for (CallInst *Parallel : allCallsTo(M, "__kmpc_parallel_60")) {
    auto *Region = dyn_cast<Function>(Parallel->getArgOperand(RegionArgument));
    if (!Region || !Region->getName().contains("_omp_outlined") ||
        !isSpmdTeamCode(*Parallel->getFunction()))
      continue;

    SmallVector<Use *> Addresses;
    for (StoreInst *Capture : storesIntoList(*Parallel, CapturesArgument))
      if (AllocaInst *Local = storedLocal(*Capture))
        if (Use &Address = Capture->getOperandUse(0);
            bytesAt(Address) <= SmallBytes ||
            !isReducedByRegion(*Local, *Region))
          Addresses.push_back(&Address);
    shareDuring(*Parallel, Addresses);
    Changed |= !Addresses.empty();
  }
  return Changed;
}
