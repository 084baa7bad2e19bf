#include "CheckTeamCalls.h"
#include "reduce/support/Calls.h"
#include "reduce/support/Kernel.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

/// xteam::detail::sync_team(), which every team operation calls.
static constexpr StringLiteral TeamBarrier = "_ZN5xteam6detail9sync_teamEv";

static void refuseIfGeneric(Function &F) {
  for (CallInst *Init : callsTo(F, "__kmpc_target_init")) {
    const auto *Environment =
        dyn_cast<GlobalVariable>(Init->getArgOperand(0)->stripPointerCasts());
    if (Environment && !(readField(*Environment, ModeField) & SpmdModeBit))
      F.getContext().diagnose(DiagnosticInfoUnsupported(
          F,
          "xteam::team and xteam::grid need all threads of a team, but " +
              F.getName() +
              " has code outside 'parallel'; make 'parallel' its only "
              "statement, or use 'ompx_bare' or a 'reduction' clause",
          Init->getDebugLoc()));
  }
}

PreservedAnalyses CheckTeamCallsPass::run(Module &M, ModuleAnalysisManager &) {
  SetVector<Function *> Reaching;
  if (Function *Barrier = M.getFunction(TeamBarrier))
    Reaching.insert(Barrier);
  // A parallel region is an argument, not a callee, so every use counts.
  for (size_t Next = 0; Next < Reaching.size(); ++Next)
    for (User *U : Reaching[Next]->users())
      if (auto *I = dyn_cast<Instruction>(U))
        Reaching.insert(I->getFunction());
  for (Function *F : Reaching)
    refuseIfGeneric(*F);
  return PreservedAnalyses::all();
}
