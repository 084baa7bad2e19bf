// When a league on the host has one team, libomp takes the threads of the
// enclosing parallel region for the league. A reduction then waits for them for
// ever. The helper threads that run `nowait` regions are such a region.

#include "kmpc/Outlined.h"
#include "kmpc/Tasks.h"
#include "workarounds/Workarounds.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace xteam::workarounds {

/// With one team, the call only takes or releases the reduction's lock, and the
/// team is told to merge its own items.
static void bypassForOneTeam(kmpc::HostReduceCall Reduce) {
  CallInst *Call = Reduce.Call;
  IRBuilder<> B(Call);
  Value *Teams = kmpc::emitCall(B, Fn::NumTeams, B.getInt32Ty());
  Instruction *One = nullptr, *Many = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateICmpEQ(Teams, B.getInt32(1)), Call,
                                &One, &Many);
  if (Reduce.begins()) {
    B.SetInsertPoint(Call);
    PHINode *Method = B.CreatePHI(Call->getType(), 2);
    Call->replaceAllUsesWith(Method);
    Method->addIncoming(B.getInt32(1), One->getParent());
    Method->addIncoming(Call, Many->getParent());
  }
  Call->moveBefore(Many->getIterator());
  B.SetInsertPoint(One);
  Reduce.emitLocking(B);
}

void reduceSingleTeamsAlone(Module &M) {
  constexpr StringLiteral Done = "xteam-single-team";
  for (const kmpc::TeamsFork Fork : kmpc::TeamsFork::in(M)) {
    Function *Code = Fork.region() ? &kmpc::codeOf(*Fork.region()) : nullptr;
    if (!Code || Code->hasFnAttribute(Done))
      continue;
    Code->addFnAttr(Done);
    for (const kmpc::HostReduceCall Reduce : kmpc::HostReduceCall::in(*Code))
      bypassForOneTeam(Reduce);
  }
}

} // namespace xteam::workarounds
