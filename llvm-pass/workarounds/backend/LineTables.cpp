// When ptxas optimises, it takes no debug information but line directives.
// Clang cuts it down to those only for files that it optimises itself, and the
// link may optimise others.

#include "LLVM.h"
#include "workarounds/Workarounds.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"

namespace xteam::workarounds {

void keepOnlyLines(Module &M) {
  if (all_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->isDebugDirectivesOnly();
      }))
    return;

  stripNonLineTableDebugInfo(M);
  DebugInfoFinder Found;
  Found.processModule(M);

  // A unit's kind cannot be changed, so each gives way to a new one.
  M.getNamedMetadata("llvm.dbg.cu")->clearOperands();
  DenseMap<DICompileUnit *, DICompileUnit *> Replacements;
  for (DICompileUnit *Unit : Found.compile_units())
    Replacements[Unit] = DIBuilder(M).createCompileUnit(
        Unit->getSourceLanguage(), Unit->getFile(), Unit->getProducer(),
        /*isOptimized=*/true, /*Flags=*/"", /*RV=*/0, /*SplitName=*/"",
        DICompileUnit::DebugDirectivesOnly);
  for (DISubprogram *Subprogram : Found.subprograms())
    if (DICompileUnit *Unit = Subprogram->getUnit())
      Subprogram->replaceUnit(Replacements[Unit]);
}

} // namespace xteam::workarounds
