// Flang leaves other functions' debug locations in those that it generates, and
// inlining would bring them into a kernel, where they are invalid. This gives
// each instruction a location in its own function.

#include "LLVM.h"
#include "workarounds/Workarounds.h"
#include "llvm/IR/DebugInfoMetadata.h"

void xteam::workarounds::localiseDebugLocations(llvm::Module &M) {
  for (Function &F : M) {
    DISubprogram *Own = F.getSubprogram();
    auto IsForeign = [&](const DebugLoc &Place) {
      return Place && Place->getInlinedAtScope()->getSubprogram() != Own;
    };
    for (Instruction &I : instructions(F)) {
      for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange()))
        if (IsForeign(Record.getDebugLoc()))
          Record.eraseFromParent();
      if (const DebugLoc &Place = I.getDebugLoc(); IsForeign(Place))
        I.setDebugLoc(Own ? DILocation::get(M.getContext(), Place.getLine(),
                                            Place.getCol(), Own)
                          : nullptr);
    }
  }
}
