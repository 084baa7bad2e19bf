// OpenMPOpt takes a value that an earlier call of a function stored for the
// present call's. In `*least < x ? *least : x` it then compares `x` with
// itself, and with the identity, and folds the test. It does not follow a
// choice among several values through a `freeze`, so comparisons get one while
// it runs.

#include "workarounds/Hooks.h"

namespace xteam::workarounds {

static constexpr StringLiteral Temporary = "xteam.temporary";

void freezeComparedValues(Function &F) {
  for (Instruction &I : instructions(F)) {
    if (!isa<CmpInst>(I) || any_of(I.operands(), [](const Value *Side) {
          return isa<Constant>(Side) || Side->getType()->isPtrOrPtrVectorTy();
        }))
      continue;
    for (Use &Side : I.operands()) {
      auto *Frozen = cast<Instruction>(IRBuilder<>(&I).CreateFreeze(Side));
      Frozen->setMetadata(Temporary, MDNode::get(F.getContext(), {}));
      Side.set(Frozen);
    }
  }
}

void thawComparedValues(Function &F) {
  const unsigned Kind = F.getContext().getMDKindID(Temporary);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!I.hasMetadata(Kind))
      continue;
    I.replaceAllUsesWith(I.getOperand(0));
    I.eraseFromParent();
  }
}

} // namespace xteam::workarounds
