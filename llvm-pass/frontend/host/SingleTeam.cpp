// When a league on the host has one team, libomp takes the threads of the
// enclosing parallel region for the league. A reduction then waits for them for
// ever. The helper threads that run `nowait` regions are such a region.

#include "frontend/host/HostCode.h"

#include "reduce/support/Calls.h"
#include "repair/Repair.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xteam::frontend {

/// `Call` begins or ends a reduction. With one team, `Instead` takes or
/// releases its lock, and the team is told to combine its own copy.
static void bypassForOneTeam(CallInst &Call, StringRef Instead) {
  Module &M = *Call.getModule();
  IRBuilder<> B(&Call);
  Value *Teams =
      B.CreateCall(M.getOrInsertFunction("omp_get_num_teams", B.getInt32Ty()));
  Instruction *One = nullptr, *Many = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateICmpEQ(Teams, B.getInt32(1)), &Call,
                                &One, &Many);
  if (!Call.getType()->isVoidTy()) {
    B.SetInsertPoint(&Call);
    PHINode *Method = B.CreatePHI(Call.getType(), 2);
    Call.replaceAllUsesWith(Method);
    Method->addIncoming(B.getInt32(1), One->getParent());
    Method->addIncoming(&Call, Many->getParent());
  }
  Call.moveBefore(Many->getIterator());
  B.SetInsertPoint(One);
  B.CreateCall(M.getOrInsertFunction(Instead, B.getVoidTy(), B.getPtrTy(),
                                     B.getInt32Ty(), B.getPtrTy()),
               {Call.getArgOperand(0), Call.getArgOperand(1),
                Call.getArgOperand(Call.arg_size() - 1)});
}

bool reduceSingleTeamsAlone(Function &F) {
  constexpr unsigned RegionArgument = 2;
  bool Changed = false;
  for (CallInst *Fork : callsTo(F, "__kmpc_fork_teams")) {
    auto *Region = dyn_cast<Function>(Fork->getArgOperand(RegionArgument));
    if (!Region)
      continue;
    Function &Code = repair::codeOf(*Region);
    if (Code.hasFnAttribute("xteam-single-team"))
      continue;
    Code.addFnAttr("xteam-single-team");
    for (CallInst *Begin : callsTo(Code, "__kmpc_reduce"))
      bypassForOneTeam(*Begin, "__kmpc_critical");
    for (CallInst *End : callsTo(Code, "__kmpc_end_reduce"))
      bypassForOneTeam(*End, "__kmpc_end_critical");
    Changed = true;
  }
  return Changed;
}

} // namespace xteam::frontend
