// The runtime keeps some state of a task only where the program may use it. Its
// functions that start regions and tasks ask, once they are inlined, whether
// their caller can reach a routine that does. This puts in the answers.

#include "link/Link.h"

#include "support/CallGraph.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::link {

static void answer(Module &M, Fn Query, Fn Routines) {
  const auto IsRoutine = [&](const Function *F) {
    return kmpc::identify(F) == Routines && !F->use_empty();
  };
  const bool IsAnyUsed = any_of(make_pointer_range(M), IsRoutine);
  FunctionSet Askers;
  for (CallInst *Call : kmpc::callsTo(M, Query))
    Askers.insert(Call->getFunction());

  WholeCallGraph Graph(M);
  for (Function *F : Askers) {
    const bool Answer = IsAnyUsed && any_of(Graph.from(*F), IsRoutine);
    for (CallInst *Call : kmpc::callsTo(*F, Query)) {
      Call->replaceAllUsesWith(ConstantInt::getBool(Call->getType(), Answer));
      Call->eraseFromParent();
    }
    // Also without optimisation, the state must take no shared memory.
    removeUnreachableBlocks(*F);
  }
}

void answerQueries(Module &M, const PassContext &Context) {
  answer(M, Fn::MayUseSettings, Fn::TaskSetting);
  answer(M, Fn::MayAskLevel, Fn::LevelQuery);
  GlobalDCEPass().run(M, Context.Analyses);
}

} // namespace xteam::link
