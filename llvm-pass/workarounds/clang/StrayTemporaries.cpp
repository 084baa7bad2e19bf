// Clang puts the temporaries of a combiner's expression in the function that
// holds the reduction, not in the combiner, which is invalid IR. This gives the
// combiner its own.

#include "kmpc/Outlined.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

using Adopted = DenseMap<Instruction *, Instruction *>;

/// Copies the stack slots, and casts of them, that `User` takes from elsewhere.
static void adoptOperands(Instruction &User, Instruction &Top,
                          Adopted &Copies) {
  for (Use &Operand : User.operands()) {
    auto *Stray = dyn_cast<Instruction>(Operand);
    if (!isa_and_present<AllocaInst, AddrSpaceCastInst>(Stray) ||
        Stray->getFunction() == Top.getFunction())
      continue;
    if (!Copies.contains(Stray)) {
      Instruction *Copy = Stray->clone();
      Copy->setDebugLoc({});
      adoptOperands(*Copy, Top, Copies);
      Copy->insertBefore(Top.getIterator());
      Copies[Stray] = Copy;
    }
    Operand.set(Copies[Stray]);
  }
}

void adoptStrayTemporaries(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !kmpc::isCombiner(F))
      continue;
    Adopted Copies;
    Instruction &Top = F.getEntryBlock().front();
    for (Instruction &I : instructions(F))
      adoptOperands(I, Top, Copies);
  }
}

} // namespace xteam::workarounds
