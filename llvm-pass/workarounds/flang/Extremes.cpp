// Flang starts the private copies of `min` and `max` from the largest finite
// number, which then wins over infinite values.

#include "kmpc/Fortran.h"
#include "workarounds/Workarounds.h"

namespace xteam::workarounds {

/// Only these reductions become the intrinsics. Their flags say whether the
/// program may hold infinities.
static bool isFiniteIdentity(const ConstantFP &Start, Module &M) {
  const Function *Combiner = Intrinsic::getDeclarationIfExists(
      &M, Start.isNegative() ? Intrinsic::maxnum : Intrinsic::minnum,
      Start.getType());
  return Start.getValueAPF().isLargest() && Combiner &&
         none_of(Combiner->users(), [](const User *Call) {
           return cast<Instruction>(Call)->hasNoInfs();
         });
}

void startExtremesAtInfinity(Module &M) {
  for (Function &F : M)
    for (BasicBlock &Block : make_filter_range(F, kmpc::initialisesItems))
      for (Instruction &I : make_filter_range(Block, IsaPred<StoreInst>))
        if (const auto *Start = dyn_cast<ConstantFP>(I.getOperand(0));
            Start && isFiniteIdentity(*Start, M)) {
          I.setOperand(0, ConstantFP::getInfinity(Start->getType(),
                                                  Start->isNegative()));
        }
}

} // namespace xteam::workarounds
