#include "fuse/model/Mapping.h"

#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace xteam::fuse {

static constexpr StringLiteral PendingWidth = "xteam.group.width",
                               PendingParts = "xteam.row.parts",
                               LeaveName = "xteam.leave";

StringRef nameOf(Mapping Map) {
  static constexpr StringLiteral Names[] = {
      "grid",           "grid-with-team-code", "thread-per-team",
      "group-per-team", "group-per-thread",    "team-per-team"};
  return Names[static_cast<size_t>(Map)];
}

abi::LoopShape shapeOf(Mapping Map) {
  if (hasRows(Map))
    return abi::LoopShape::Rows;
  if (Map == Mapping::TeamPerTeam)
    return abi::LoopShape::AsWritten;
  return keepsTeams(Map) ? abi::LoopShape::Grid : abi::LoopShape::Flat;
}

Value *groupWidth(IRBuilderBase &B, Mapping Map) {
  // With an effect, it stays where it is, after the width has been chosen.
  if (hasRows(Map))
    return callPlaceholder(B, PendingWidth, abi::Effect::Arguments,
                           B.getInt32Ty());
  return B.getInt32(Map == Mapping::ThreadPerTeam ? 1 : abi::WholeTeam);
}

SmallVector<CallInst *> findPendingWidths(Function &F) {
  return callsNamed(F, PendingWidth);
}

Value *rowParts(IRBuilderBase &B) {
  return callPlaceholder(B, PendingParts, abi::Effect::Arguments,
                         B.getInt32Ty());
}

SmallVector<CallInst *> findPendingParts(Function &F) {
  return callsNamed(F, PendingParts);
}

void leaveUnless(IRBuilderBase &B, Value *Stays) {
  Instruction *After = &*B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateNot(Stays), After,
                                             /*Unreachable=*/true));
  callMarker(B, LeaveName, FunctionType::get(B.getVoidTy(), false), {});
  B.SetInsertPoint(After);
}

void emitReturns(Function &F) {
  for (CallInst *Leave : callsNamed(F, LeaveName)) {
    ReplaceInstWithInst(Leave->getParent()->getTerminator(),
                        ReturnInst::Create(F.getContext()));
    Leave->eraseFromParent();
  }
}

Value *leadsGroup(IRBuilderBase &B, Mapping Map) {
  return B.CreateIsNull(callRuntime(B, Runtime::GroupRank, groupWidth(B, Map)));
}

void syncGroupBefore(Instruction *I, Mapping Map) {
  IRBuilder<> B(I);
  callRuntime(B, Runtime::GroupSync, groupWidth(B, Map));
}

void leaveToLeader(Instruction *Write, Mapping Map) {
  // The others may still have to read the old value, and then the new one.
  syncGroupBefore(Write->getNextNode(), Map);
  syncGroupBefore(Write, Map);
  IRBuilder<> B(Write);
  enterIf(B, leadsGroup(B, Map));
  Write->moveBefore(B.GetInsertPoint());
}

} // namespace xteam::fuse
