// Clang names a kernel after its function and line, and lets the link merge
// those of one name. But a static function, or a template for a file's own
// type, can be something else in each translation unit.

#include "kmpc/Kernel.h"
#include "support/PlanAttribute.h"
#include "workarounds/Workarounds.h"

void xteam::workarounds::nameKernelsByUnit(llvm::Module &M) {
  for (Function &Kernel : M) {
    const StringRef Suffix = unitSuffix(Kernel);
    const auto Environment = kmpc::KernelEnvironment::of(Kernel);
    if (!Environment || Kernel.getName().ends_with(Suffix))
      continue;
    Kernel.setName((Kernel.getName() + Suffix).str());
    Environment->renameFor(Kernel);
  }
}
