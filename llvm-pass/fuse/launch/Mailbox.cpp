#include "fuse/launch/Launch.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

/// The thread that has the result has seen all writes. It signals last of all,
/// when it has stored the result too.
static void signalAfterResults(const Kernel &K, const GridStep &Step,
                               ArrayRef<ReturnInst *> Returns) {
  IRBuilder<> B(Step.After);
  AllocaInst *HasResult = createStackSlot(K.F, B.getInt32Ty());
  B.CreateStore(Step.HasResult, HasResult);
  B.SetInsertPoint(HasResult->getNextNode());
  B.CreateStore(B.getInt32(0), HasResult);
  // That takes the place of the grid step where an empty loop skips it.
  for (CallInst *Arrival : callsTo(K.F, Runtime::ArriveAtGrid))
    IRBuilder<>(Arrival->getNextNode()).CreateStore(Arrival, HasResult);
  for (Instruction *Return : Returns) {
    B.SetInsertPoint(Return);
    enterIf(B, B.CreateIsNotNull(B.CreateLoad(B.getInt32Ty(), HasResult)));
    callRuntime(B, Runtime::SignalEnd, K.argument(abi::Mailbox));
  }
}

bool signalEnd(const Kernel &K, const Facts &Known, const ItemPlan &Items,
               const std::optional<GridStep> &Step, ZeroedScratch &Scratch) {
  const SmallVector<ReturnInst *> Returns = allOf<ReturnInst>(K.F);
  // Without a grid step, all threads of a team must meet at one barrier.
  if (Known.Effects == OtherEffects::Any || (!Step && Returns.size() != 1))
    return false;

  if (Step) {
    signalAfterResults(K, *Step, Returns);
  } else {
    IRBuilder<> B(Returns.front());
    callRuntime(B, Runtime::SignalWhenAllEnd,
                {K.argument(abi::Mailbox), Scratch.take(B, abi::WordBytes),
                 Items.emitRowParts(B)});
  }
  return true;
}

} // namespace xteam::fuse
