// The runtime keeps some state of a task only where the program may use it.
// Its functions that start regions and tasks ask, once they are inlined,
// whether their caller can reach a routine that does. This puts in the answers.

#include "link/Link.h"
#include "link/Reach.h"
#include "repair/Repair.h"

#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace xteam;

static void answer(Module &M, StringRef Query, ArrayRef<StringRef> Routines) {
  const bool IsAnyUsed = any_of(Routines, [&](StringRef Name) {
    const Function *Routine = M.getFunction(Name);
    return Routine && !Routine->use_empty();
  });
  FunctionSet Askers;
  for (CallInst *Call : repair::allCallsTo(M, Query))
    Askers.insert(Call->getFunction());

  Reach Graph(M);
  for (Function *F : Askers) {
    const bool Answer =
        IsAnyUsed && any_of(Graph.from(*F), [&](const Function *Reached) {
          return is_contained(Routines, Reached->getName());
        });
    for (CallInst *Call : callsTo(*F, Query)) {
      Call->replaceAllUsesWith(ConstantInt::getBool(Call->getType(), Answer));
      Call->eraseFromParent();
    }
    // Also without optimisation, the state must take no shared memory.
    removeUnreachableBlocks(*F);
  }
}

void link::answerQueries(Module &M) {
  answer(M, "__kmpc_may_use_settings",
         {"omp_get_max_threads", "omp_set_num_threads", "omp_get_schedule",
          "omp_set_schedule", "omp_get_max_active_levels",
          "omp_set_max_active_levels", "omp_set_nested"});
  answer(M, "__kmpc_may_ask_level",
         {"omp_get_level", "omp_get_ancestor_thread_num", "omp_get_team_size"});
}
