#include "link/Link.h"

#include "repair/Repair.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace xteam;

/// Clang calls most constructors and destructors through an alias, which the
/// later steps would not see through.
static void bypassAliases(Module &M) {
  for (GlobalAlias &Alias : M.aliases())
    if (!Alias.isInterposable() && isa<Function>(Alias.getAliasee()))
      Alias.replaceUsesWithIf(Alias.getAliasee(), [](const Use &U) {
        return isa<CallBase>(U.getUser());
      });
}

PreservedAnalyses EarlyLinkPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getModuleFlag("openmp-device"))
    return PreservedAnalyses::all();
  bypassAliases(M);
  // Recursion, the uses of an address and a locked region may span files.
  repair::placeLocals(M);
  if (M.getTargetTriple().isAMDGCN())
    repair::serializeLockedRegions(M);
  link::awaitRoundsFirst(M);
  link::translateHostFunctions(M);
  return PreservedAnalyses::none();
}

PreservedAnalyses LateLinkPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getModuleFlag("openmp-device"))
    return PreservedAnalyses::all();
  for (Function &F : M)
    repair::keepConstantAddressesGeneric(F);
  if (M.getTargetTriple().isNVPTX()) {
    link::extendRegisterLimits(M);
    link::reserveStack(M);
  }
  return PreservedAnalyses::none();
}
