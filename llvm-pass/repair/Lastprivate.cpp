// In an SPMD `distribute parallel for`, clang gives each thread its own
// team-level copy of a lastprivate variable, and then lets every thread of the
// last team write its copy back. Only the thread that ran the last iteration
// may.

#include "repair/Repair.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;
using namespace xteam::repair;

/// The loads of the "has the last iteration" flags that `F` gets from runtime
/// calls whose names start with `Prefix`.
static SmallVector<LoadInst *> flagLoads(Function &F, StringRef Prefix,
                                         unsigned FlagArgument) {
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(F))
    if (calleeName(I).starts_with(Prefix))
      for (User *U : I.getOperand(FlagArgument)->users())
        if (auto *Load = dyn_cast<LoadInst>(U))
          Loads.push_back(Load);
  return Loads;
}

static bool isGuarded(LoadInst *Flag) {
  return calleeName(*Flag->getNextNode()).starts_with(RuntimePrefix);
}

/// Sends a flag through a function of the runtime.
static void filterFlag(LoadInst *Flag, StringRef Filter) {
  IRBuilder<> Builder(Flag->getNextNode());
  Builder.SetCurrentDebugLocation(Flag->getDebugLoc());
  CallInst *Call =
      callRuntime(Builder, Filter, Effect::Collective, Flag->getType(), {Flag});
  Flag->replaceUsesWithIf(Call, [&](Use &U) { return U.getUser() != Call; });
}

bool xteam::repair::guardLastprivateCopies(Module &M) {
  bool Changed = false;
  for (CallInst *Parallel : allCallsTo(M, "__kmpc_parallel_60")) {
    auto *Region = dyn_cast<Function>(Parallel->getArgOperand(RegionArgument));
    // Only the regions of SPMD kernels lack a wrapper.
    if (!Region ||
        !isa<ConstantPointerNull>(Parallel->getArgOperand(WrapperArgument)))
      continue;
    const SmallVector<LoadInst *> OfTeam =
        flagLoads(*Parallel->getFunction(), "__kmpc_distribute_static_init", 3);
    SmallVector<LoadInst *> OfThread =
        flagLoads(codeOf(*Region), "__kmpc_for_static_init", 3);
    OfThread.append(flagLoads(codeOf(*Region), "__kmpc_dispatch_next", 2));
    if (OfTeam.empty() || OfThread.empty())
      continue;

    // With an `if` clause, two regions can serve one distribute loop.
    for (LoadInst *Flag : OfThread)
      if (!isGuarded(Flag))
        filterFlag(Flag, "note_last_iteration");
    for (LoadInst *Flag : OfTeam)
      if (!isGuarded(Flag))
        filterFlag(Flag, "ran_last_iteration");
    Changed = true;
  }
  return Changed;
}
