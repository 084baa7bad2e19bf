// Clang names a kernel after its function and line, and lets the link merge
// those of one name. But a static function, or a template for a file's own
// type, can be something else in each unit.

#include "PlanAttribute.h"
#include "repair/Repair.h"

#include "llvm/IR/Module.h"

using namespace llvm;

bool xteam::repair::nameKernelsByUnit(Module &M) {
  bool Changed = false;
  for (Function &Kernel : M) {
    const StringRef Suffix = unitSuffix(Kernel);
    GlobalVariable *Environment =
        M.getNamedGlobal((Kernel.getName() + "_kernel_environment").str());
    if (!Environment || Kernel.getName().ends_with(Suffix))
      continue;
    Kernel.setName((Kernel.getName() + Suffix).str());
    Environment->setName(Kernel.getName() + "_kernel_environment");
    Changed = true;
  }
  return Changed;
}
