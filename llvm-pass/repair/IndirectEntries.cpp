// Clang names the offload entry of an `indirect` function after its file and
// line. For a function in a header, every unit then defines the same symbol on
// the device, and the host lists only one unit's copy of a static function.

#include "repair/Repair.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace xteam;

bool repair::namesIndirectFunction(const GlobalVariable &G) {
  return G.getName().starts_with("__omp_offloading_") && G.hasInitializer() &&
         isa<Function>(G.getInitializer()->stripPointerCastsAndAliases());
}

static bool isHostEntryOfStaticFunction(const GlobalVariable &G) {
  constexpr unsigned AddressField = 4;
  if (G.getSection() != "llvm_offload_entries" || G.isDeclaration())
    return false;
  const auto *F = dyn_cast_or_null<Function>(
      G.getInitializer()->getAggregateElement(AddressField));
  return F && F->hasLocalLinkage();
}

bool repair::mendIndirectEntries(Module &M) {
  SmallVector<GlobalValue *> OwnEntries;
  bool Changed = false;
  for (GlobalVariable &G : M.globals())
    if (namesIndirectFunction(G) && G.hasExternalLinkage()) {
      G.setLinkage(GlobalValue::WeakODRLinkage);
      Changed = true;
    } else if (!G.hasLocalLinkage() && isHostEntryOfStaticFunction(G)) {
      G.setLinkage(GlobalValue::InternalLinkage);
      OwnEntries.push_back(&G);
    }
  if (!OwnEntries.empty())
    appendToUsed(M, OwnEntries);
  return Changed || !OwnEntries.empty();
}
