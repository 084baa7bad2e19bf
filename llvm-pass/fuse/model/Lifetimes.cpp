#include "fuse/model/Kernel.h"

#include "fuse/model/Reduction.h"
#include "support/Memory.h"
#include "support/Policy.h"
#include "llvm/Analysis/StackLifetime.h"

namespace xteam::fuse {

void removeNeedlessLifetimes(Function &F) {
  const auto Items = findItems(F);
  for (LifetimeIntrinsic *Marker : allOf<LifetimeIntrinsic>(F)) {
    auto *Variable = dyn_cast<AllocaInst>(Marker->getOperand(0));
    if (!Variable || !Variable->isStaticAlloca() ||
        bytesOf(*Variable) < policy::LargeVariableBytes ||
        Items.contains(Variable))
      Marker->eraseFromParent();
  }
}

uint64_t stackBytes(Function &F) {
  const auto Slots = to_vector_of<const AllocaInst *>(fixedVariables(F));
  StackLifetime Lifetimes(F, Slots, StackLifetime::LivenessType::May);
  Lifetimes.run();

  uint64_t Most = 0;
  for (const Instruction &I : instructions(F)) {
    if (!Lifetimes.isReachable(&I) ||
        (!isa<LifetimeIntrinsic>(I) && &I != F.getEntryBlock().getTerminator()))
      continue;
    uint64_t Bytes = 0;
    for (const AllocaInst *Slot : Slots)
      Bytes += Lifetimes.isAliveAfter(Slot, &I) ? bytesOf(*Slot) : 0;
    Most = std::max(Most, Bytes);
  }
  return Most;
}

} // namespace xteam::fuse
