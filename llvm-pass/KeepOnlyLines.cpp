#include "KeepOnlyLines.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {

PreservedAnalyses KeepOnlyLinesPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isNVPTX() ||
      all_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->isDebugDirectivesOnly();
      }))
    return PreservedAnalyses::all();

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
  return PreservedAnalyses::none();
}

} // namespace xteam
