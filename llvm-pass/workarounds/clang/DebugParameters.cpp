// With debug information, a region passes its variables on to a second
// function, whose parameters clang declares `restrict`. But two references may
// name one object, and other threads may write a shared variable.

#include "kmpc/Outlined.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

void unrestrictDebugParameters(Module &M) {
  for (Function &Region : M) {
    Function &Code = kmpc::codeOf(Region);
    if (&Code == &Region || Code.arg_size() != Region.arg_size())
      continue;
    for (auto [Outer, Inner] : zip(Region.args(), Code.args()))
      if (Inner.hasNoAliasAttr() && !Outer.hasNoAliasAttr())
        Inner.removeAttr(Attribute::NoAlias);
  }
}

} // namespace xteam::workarounds
