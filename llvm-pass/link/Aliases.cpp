// Clang calls most constructors and destructors through an alias, which the
// later passes would not see through.

#include "link/Link.h"

void xteam::link::bypassAliases(llvm::Module &M) {
  for (GlobalAlias &Alias : M.aliases())
    if (!Alias.isInterposable() && isa<Function>(Alias.getAliasee()))
      Alias.replaceUsesWithIf(Alias.getAliasee(), [](const Use &U) {
        return isa<CallBase>(U.getUser());
      });
}
