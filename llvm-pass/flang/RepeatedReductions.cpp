// If only one `distribute` loop uses the items of a teams reduction, flang
// reduces across teams at the end of that loop. Inside a `do` it then does so
// on every pass, while other teams are still in the pass before. This gives all
// iterations of such a loop to the first team, which needs no other's result.

#include "flang/Passes.h"

#include "reduce/support/Calls.h"
#include "repair/Repair.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam::flang {

static bool isInCycle(BasicBlock &Block) {
  for (auto Blocks = scc_begin(Block.getParent()); !Blocks.isAtEnd(); ++Blocks)
    if (Blocks.hasCycle() && is_contained(*Blocks, &Block))
      return true;
  return false;
}

/// Each function that flang outlines has one use, in the code around it.
static bool mayRepeat(Instruction &I) {
  Function &F = *I.getFunction();
  auto *Entry = F.hasOneUse() ? dyn_cast<CallInst>(F.user_back()) : nullptr;
  return isInCycle(*I.getParent()) ||
         (Entry && F.getName().contains("..omp_par") && mayRepeat(*Entry));
}

static void giveToFirstTeam(CallInst &Loop) {
  constexpr unsigned TripsArgument = 3;
  // The threads' chunk size, if there is one, and a flag follow the teams'.
  Use &Chunk = Loop.getArgOperandUse(
      Loop.arg_size() - (calleeName(Loop).contains("_for_") ? 3 : 2));
  if (Chunk != Constant::getNullValue(Chunk->getType()))
    Loop.getContext().emitError(
        "flang 22 cannot reduce across teams around a 'do' whose 'distribute' "
        "loop needs its schedule; move the 'do' out of the target region");
  IRBuilder<> B(&Loop);
  Chunk.set(B.CreateBinaryIntrinsic(Intrinsic::umax,
                                    Loop.getArgOperand(TripsArgument),
                                    ConstantInt::get(Chunk->getType(), 1)));
}

PreservedAnalyses MendRepeatedReductionsPass::run(Module &M,
                                                  ModuleAnalysisManager &) {
  if (!isFromFlang(M))
    return PreservedAnalyses::all();
  for (CallInst *Reduce :
       repair::allCallsTo(M, "__kmpc_nvptx_teams_reduce_nowait_v2")) {
    if (!mayRepeat(*Reduce))
      continue;
    for (const Function *Part : findReached(*Reduce->getFunction()))
      for (CallInst *Loop :
           callsTo(const_cast<Function &>(*Part), "__kmpc_distribute_"))
        giveToFirstTeam(*Loop);
    IRBuilder<> B(Reduce);
    auto Ask = [&](StringRef Query) {
      return B.CreateCall(M.getOrInsertFunction(Query, B.getInt32Ty()));
    };
    Value *Team = Ask("omp_get_team_num");
    Value *IsFirst =
        B.CreateIsNull(B.CreateOr(Team, Ask("omp_get_thread_num")));
    Reduce->replaceAllUsesWith(B.CreateZExt(IsFirst, Reduce->getType()));
    Reduce->eraseFromParent();
  }
  return PreservedAnalyses::none();
}

} // namespace xteam::flang
