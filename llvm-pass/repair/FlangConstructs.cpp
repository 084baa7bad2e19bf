// Constructs for which only flang emits unusable code.

#include "repair/Repair.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

/// PTX cannot spell flang's names for the locks of critical sections, and
/// clang's must match.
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

void repair::refuseFlangOrdered(Module &M) {
  for (CallInst *Call : allCallsTo(M, "__kmpc_ordered"))
    if (Call->getFunction()->getName().contains("..omp_par"))
      M.getContext().diagnose(
          DiagnosticInfoUnsupported(*Call->getFunction(),
                                    "flang 22 drops the 'ordered' clause of a "
                                    "loop on a GPU; run the ordered "
                                    "part in a serial loop",
                                    Call->getDebugLoc()));
}
