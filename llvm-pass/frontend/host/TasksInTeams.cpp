// libomp aborts when a team on the host creates a task outside any parallel
// region, as `target nowait` in a `distribute` loop does, unless the team has
// one thread. OpenMP lets a team have fewer threads than it asks for.

#include "frontend/host/HostCode.h"

#include "reduce/support/Calls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam::frontend {

/// A parallel region is passed to libomp, not called, and so is not entered.
static bool createsTask(Function &Region) {
  SmallSetVector<Function *, 8> Called;
  Called.insert(&Region);
  for (size_t Next = 0; Next < Called.size(); ++Next)
    for (Instruction &I : instructions(Called[Next]))
      if (const StringRef Name = calleeName(I);
          Name == "__kmpc_omp_task_alloc" ||
          Name == "__kmpc_omp_target_task_alloc")
        return true;
      else if (!Name.empty())
        Called.insert(cast<CallBase>(I).getCalledFunction());
  return false;
}

static CallInst *findClauses(CallInst &Fork) {
  for (Instruction &I :
       reverse(make_range(Fork.getParent()->begin(), Fork.getIterator())))
    if (calleeName(I) == "__kmpc_fork_teams")
      break;
    else if (calleeName(I).starts_with("__kmpc_push_num_teams"))
      return cast<CallInst>(&I);
  return nullptr;
}

static CallInst *addDefaultClauses(CallInst &Fork) {
  Module &M = *Fork.getModule();
  IRBuilder<> B(&Fork);
  Type *Int = B.getInt32Ty();
  Value *Location = Fork.getArgOperand(0);
  Value *Thread = B.CreateCall(
      M.getOrInsertFunction("__kmpc_global_thread_num", Int, B.getPtrTy()),
      Location);
  return B.CreateCall(M.getOrInsertFunction("__kmpc_push_num_teams",
                                            B.getVoidTy(), B.getPtrTy(), Int,
                                            Int, Int),
                      {Location, Thread, B.getInt32(0), B.getInt32(0)});
}

bool limitTeamsWithTasks(Function &F) {
  constexpr unsigned RegionArgument = 2;
  bool Changed = false;
  for (CallInst *Fork : callsTo(F, "__kmpc_fork_teams")) {
    auto *Region = dyn_cast<Function>(Fork->getArgOperand(RegionArgument));
    if (!Region || !createsTask(*Region))
      continue;
    CallInst *Clauses = findClauses(*Fork);
    if (!Clauses)
      Clauses = addDefaultClauses(*Fork);
    Use &ThreadLimit = Clauses->getArgOperandUse(Clauses->arg_size() - 1);
    ThreadLimit.set(ConstantInt::get(ThreadLimit->getType(), 1));
    Changed = true;
  }
  return Changed;
}

} // namespace xteam::frontend
