#include "lanes/Lanes.h"

#include "kmpc/Kernel.h"
#include "support/CallGraph.h"

void xteam::lanes::checkTeamCalls(llvm::Module &M) {
  // xteam::detail::sync_team(), which every team operation calls.
  Function *Barrier = M.getFunction("_ZN5xteam6detail9sync_teamEv");
  if (!Barrier)
    return;
  const FunctionSet Users = findUsers(*Barrier);
  for (Function *Kernel : kmpc::genericKernels(M))
    if (Users.contains(Kernel))
      M.getContext().diagnose(DiagnosticInfoUnsupported(
          *Kernel,
          "xteam::team and xteam::grid need all threads of a team, but " +
              Kernel->getName() +
              " has code outside 'parallel'; make 'parallel' its only "
              "statement, or use 'ompx_bare' or a 'reduction' clause",
          kmpc::callsTo(*Kernel, Fn::TargetInit).front()->getDebugLoc()));
}
