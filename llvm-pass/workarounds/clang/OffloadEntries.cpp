// Two faults in the table of offload entries.

#include "kmpc/Offloading.h"
#include "workarounds/Workarounds.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace xteam::workarounds {

// Nothing refers to an entry but the bounds of its section, and for lld's
// --gc-sections that is no reason to keep it.
void retainEntries(Module &M) {
  SmallVector<GlobalValue *> Entries;
  for (const kmpc::OffloadEntry Entry : kmpc::OffloadEntry::in(M))
    Entries.push_back(Entry.Global);
  if (!Entries.empty())
    appendToUsed(M, Entries);
}

// Clang names the entry of an `indirect` function after its file and line. For
// a function in a header, every unit then defines the same symbol on the
// device, and the host lists only one unit's copy of a static function.
void relinkIndirectEntries(Module &M) {
  for (GlobalVariable &G : M.globals())
    if (kmpc::namesIndirectFunction(G) && G.hasExternalLinkage())
      G.setLinkage(GlobalValue::WeakODRLinkage);

  SmallVector<GlobalValue *> OwnEntries;
  for (const kmpc::OffloadEntry Entry : kmpc::OffloadEntry::in(M))
    if (const auto *F = dyn_cast<Function>(Entry.address());
        F && F->hasLocalLinkage() && !Entry.Global->hasLocalLinkage()) {
      Entry.Global->setLinkage(GlobalValue::InternalLinkage);
      OwnEntries.push_back(Entry.Global);
    }
  if (!OwnEntries.empty())
    appendToUsed(M, OwnEntries);
}

} // namespace xteam::workarounds
