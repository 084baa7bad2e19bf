// Repairs that only flang's kernels need.

#include "reduce/support/Kernel.h"
#include "repair/Repair.h"

#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

/// Flang leaves a team's variables on the stack, where other threads cannot
/// reach them, and lets all threads run a `teams distribute` body that holds a
/// parallel region. Such a kernel is right only on one thread for each team,
/// which is what a generic kernel without wrappers gets.
bool repair::keepFlangTeamsSerial(Module &M) {
  // OpenMPOpt makes no kernel SPMD that has this call, which does nothing.
  constexpr StringLiteral Blocker = "__kmpc_omp_taskwait";
  bool Changed = false;
  for (CallInst *Deinit : allCallsTo(M, "__kmpc_target_deinit")) {
    Function &Kernel = *Deinit->getFunction();
    GlobalVariable *Environment = findEnvironment(Kernel);
    // Only flang emits this global.
    if (!M.getNamedGlobal((Kernel.getName() + "_exec_mode").str()) ||
        !Environment || !callsTo(Kernel, Blocker).empty() ||
        !(readField(*Environment, ModeField) & omp::OMP_TGT_EXEC_MODE_GENERIC))
      continue;
    writeField(*Environment, ModeField, omp::OMP_TGT_EXEC_MODE_GENERIC);
    IRBuilder<> Builder(Deinit);
    Type *Int = Builder.getInt32Ty();
    Builder.CreateCall(
        M.getOrInsertFunction(Blocker, Int, Builder.getPtrTy(), Int),
        {Constant::getNullValue(Builder.getPtrTy()), Builder.getInt32(0)});
    Changed = true;
  }
  return Changed;
}

/// PTX cannot spell flang's names for them, and clang's must match.
bool repair::renameCriticalLocks(Module &M) {
  bool Changed = false;
  for (GlobalVariable &Lock : M.globals()) {
    StringRef Name = Lock.getName();
    if (Name.consume_front(".gomp_critical_user_") &&
        Name.consume_back(".var")) {
      Lock.setName(("_gomp_critical_user_" + Name + "$var").str());
      Changed = true;
    }
  }
  return Changed;
}
