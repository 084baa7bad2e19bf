#include "frontend/host/HostCode.h"

#include "llvm/IR/Module.h"

using namespace llvm;

PreservedAnalyses
xteam::frontend::MendHostCodePass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<MapTypes> Constructs;
  for (GlobalVariable &Global : M.globals())
    if (Global.getName().starts_with(".offload_maptypes") &&
        isa<ConstantDataArray>(Global.getInitializer()))
      Constructs.push_back({Global});
  bool Changed = false;
  for (const MapTypes &Types : Constructs) {
    Changed |= copyFirstprivatesIntoTasks(Types);
    Changed |= spareReadOnlyMemory(Types);
  }
  for (Function &F : M) {
    Changed |= reduceSingleTeamsAlone(F);
    Changed |= limitTeamsWithTasks(F);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
