// Clang promises that all of a struct or array can be read through the
// parameter that passes it. Where only a part is mapped, a read that the
// optimiser makes on the strength of that can fault.

#include "kmpc/Marks.h"
#include "support/CallGraph.h"
#include "workarounds/Workarounds.h"
#include "llvm/IR/Assumptions.h"

namespace xteam::workarounds {

static void dropPromises(Function &Region) {
  for (Argument &Parameter : Region.args()) {
    // A scalar is as large as its alignment, and is mapped whole.
    if (Parameter.getType()->isPointerTy() &&
        Parameter.getDereferenceableBytes() >
            Parameter.getParamAlign().valueOrOne().value())
      Parameter.removeAttr(Attribute::Dereferenceable);
  }
}

void dropDereferenceable(Module &M) {
  for (Function &Kernel : M) {
    if (!Kernel.hasKernelCallingConv() ||
        !getAssumptions(Kernel).contains(marks::PartlyMapped))
      continue;
    // The functions that clang outlines are named after their kernel.
    for (Function *Reached : findReached(Kernel))
      if (Reached->getName().starts_with(Kernel.getName()))
        dropPromises(*Reached);
  }
}

} // namespace xteam::workarounds
