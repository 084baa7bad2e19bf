#include "Signals.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"

using namespace llvm;

namespace xteam {

static SmallVector<Instruction *> returnsOf(Function &F) {
  SmallVector<Instruction *> Returns;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      Returns.push_back(Block.getTerminator());
  return Returns;
}

void signalAfterResults(Kernel &K, IRBuilderBase &B, Value *HasResult) {
  if (K.Also == Kernel::Extra::Anything)
    return;
  K.Plan.SignalsEnd = 1;
  AllocaInst *Finished = createStackSlot(K.F, B.getInt32Ty());
  IRBuilder<> At(Finished->getNextNode());
  At.CreateStore(B.getInt32(0), Finished);
  B.CreateStore(HasResult, Finished);
  for (Instruction *Return : returnsOf(K.F)) {
    At.SetInsertPoint(Return);
    enterIf(At, At.CreateIsNotNull(At.CreateLoad(B.getInt32Ty(), Finished)));
    callRuntime(At, "signal_end", Effect::Collective, B.getVoidTy(),
                K.argument(abi::Mailbox));
  }
}

void signalAfterAllTeams(Kernel &K) {
  const SmallVector<Instruction *> Returns = returnsOf(K.F);
  if (K.Also == Kernel::Extra::Anything || Returns.size() != 1)
    return;
  K.Plan.SignalsEnd = 1;
  IRBuilder<> B(Returns.front());
  callRuntime(
      B, "signal_when_all_end", Effect::Collective, B.getVoidTy(),
      {K.argument(abi::Mailbox), K.takeZeroedScratch(B, sizeof(uint32_t))});
}

} // namespace xteam
