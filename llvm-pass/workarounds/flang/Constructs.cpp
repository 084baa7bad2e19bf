// Constructs for which flang emits code that a GPU cannot run.

#include "kmpc/Fortran.h"
#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// Flang makes `target` around one `parallel do` SPMD whatever stands beside
/// the loop, and all threads then run that.
static bool actsBesideRegion(Function &Kernel,
                             kmpc::KernelEnvironment Environment) {
  return !kmpc::hasTeamsConstruct(Kernel, Environment) &&
         any_of(instructions(Kernel), [](const Instruction &I) {
           if (const auto *Fill = dyn_cast<MemIntrinsic>(&I))
             return !isa<AllocaInst>(getUnderlyingObject(Fill->getDest()));
           if (const auto *Store = dyn_cast<StoreInst>(&I))
             return !isa<AllocaInst>(
                 getUnderlyingObject(Store->getPointerOperand()));
           const Function *Callee = calleeOf(&I);
           return I.mayWriteToMemory() && !isa<IntrinsicInst>(I) &&
                  !(Callee && kmpc::isEntryPoint(*Callee));
         });
}

// Flang's generic kernels, which are all but those of one parallel loop, keep a
// team's variables on the main thread's stack and give their regions no
// wrappers. They are right with one thread for each team.
void makeFlangTeamsSerial(Module &M) {
  for (Function &Kernel : make_filter_range(M, kmpc::isFlangKernel))
    if (const auto Environment = kmpc::KernelEnvironment::around(Kernel);
        Environment && ((Environment->mode() & abi::GenericMode) ||
                        actsBesideRegion(Kernel, *Environment))) {
      kmpc::makeSerial(Kernel);
    }
}

// PTX cannot spell flang's names for the locks of critical sections. They get
// clang's, so that both languages take the same lock.
void renameCriticalLocks(Module &M) {
  for (GlobalVariable &Lock : M.globals()) {
    StringRef Name = Lock.getName();
    if (Name.consume_front(".gomp_critical_user_") && Name.consume_back(".var"))
      Lock.setName(("_gomp_critical_user_" + Name + "$var").str());
  }
}

void refuseFlangOrdered(Module &M) {
  for (CallInst *Call : kmpc::callsTo(M, Fn::Ordered))
    if (kmpc::isOutlinedByFlang(*Call->getFunction()))
      M.getContext().diagnose(DiagnosticInfoUnsupported(
          *Call->getFunction(),
          "flang 22 drops the 'ordered' clause of a loop on a GPU; run the "
          "ordered part in a serial loop",
          Call->getDebugLoc()));
}

// Otherwise the link would fail with nothing but a mangled name.
void reportRuntimeCalls(Module &M) {
  for (Function &F : make_filter_range(M, kmpc::isFortranRuntime))
    if (const auto Use = find_if(F.users(), IsaPred<Instruction>);
        F.isDeclaration() && Use != F.user_end())
      M.getContext().emitError(
          "the device code in '" +
          cast<Instruction>(*Use)->getFunction()->getName() + "' needs " +
          F.getName() +
          " from the Fortran runtime, which LLVM's packages lack for GPUs; "
          "write the operation as a loop or an expression, or move it out "
          "of the target region");
}

} // namespace xteam::workarounds
