// Where the launch gives each row several teams, each takes a *part* of its
// loop. The last to finish has the row's result, and the others leave:
//
//   code before the loop, in every team
//   for (index over the threads of all parts) body
//   if (!reduce over the parts) return
//   code after the loop

#include "fuse/prepare/Prepare.h"

#include "fuse/prove/Spreading.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"

namespace xteam::fuse {

std::optional<RowSplit> splitRows(Function &F, const Facts &Known,
                                  ZeroedScratch &Scratch) {
  const std::optional<SplitRow> Found = findSplitRow(F, Known);
  if (!Found)
    return std::nullopt;
  IRBuilder<> B(startOf(F));
  RowSplit Split{Scratch.take(B, abi::MaxSplitRows * abi::WordBytes),
                 Found->Reduces};
  Value *HasArrived = createStackSlot(F, B.getInt1Ty());
  B.SetInsertPoint(Found->Rows.More);
  B.CreateStore(B.getFalse(), HasArrived);

  // A row without a reduction, or an empty one that skips it, arrives here.
  if (!Found->Reduces || !DominatorTree(F).dominates(
                             Found->Tail, Found->Reduces->Call->getParent())) {
    B.SetInsertPoint(Found->Tail->getFirstInsertionPt());
    enterIf(B, B.CreateNot(B.CreateLoad(B.getInt1Ty(), HasArrived)));
    leaveUnless(B,
                B.CreateIsNotNull(callRuntime(B, Runtime::ArriveAtRow,
                                              {Split.Arrivals, rowParts(B)})));
  }
  if (Found->Reduces) {
    CallInst *Marker = Found->Reduces->Call;
    Marker->replaceAllUsesWith(B.getTrue());
    B.SetInsertPoint(Marker->getNextNode());
    B.CreateStore(B.getTrue(), HasArrived);
    leaveUnless(B, Marker);
  }
  return Split;
}

} // namespace xteam::fuse
