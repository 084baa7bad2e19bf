#include "fuse/prepare/SerialLoops.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::fuse {

Value *Counter::emitAfter(IRBuilderBase &B, Value *Start, Value *Trips) const {
  Value *Distance =
      B.CreateMul(B.CreateZExtOrTrunc(Trips, Step->getType()), Step);
  return Start->getType()->isPointerTy() ? B.CreatePtrAdd(Start, Distance)
                                         : B.CreateAdd(Start, Distance);
}

LoopNest markSerialLoop(const Loop &L, Level Among, Value *Trips,
                        Value *ThreadLimit, ArrayRef<Counter> Counters) {
  BasicBlock *Preheader = L.getLoopPreheader(), *Header = L.getHeader();
  auto *Test = cast<BranchInst>(Header->getTerminator());
  if (!L.contains(Test->getSuccessor(0)))
    Test->swapSuccessors();
  IRBuilder<> B(Preheader->getTerminator());
  const LoopNest Marked =
      markLoop(Preheader, Header, Among, B.CreateZExt(Trips, B.getInt64Ty()),
               Trips->getType(), ThreadLimit);

  Marked.Next->moveBefore(Header->getFirstNonPHIIt());
  B.SetInsertPoint(Marked.Next->getNextNode());
  for (const Counter &Each : Counters) {
    Each.Phi->replaceAllUsesWith(Each.emitAfter(
        B, Each.Phi->getIncomingValueForBlock(Preheader), Marked.Next));
    Each.Phi->eraseFromParent();
  }
  return Marked;
}

Loop &copyInFront(Loop &L, Value *Trips, ArrayRef<Counter> Counters,
                  ValueToValueMapTy &Copies, LoopAnalyses &Analyses) {
  BasicBlock *Before = L.getLoopPreheader();
  BasicBlock *Preheader =
      SplitBlock(Before, Before->getTerminator(), &Analyses.DT, &Analyses.LI);
  SmallVector<BasicBlock *> Blocks;
  Loop &Copy = *cloneLoopWithPreheader(Preheader, Before, &L, Copies, ".front",
                                       &Analyses.LI, &Analyses.DT, Blocks);
  Copies[L.getExitBlock()] = Preheader;
  remapInstructionsInBlocks(Blocks, Copies);
  Before->getTerminator()->replaceSuccessorWith(Preheader, Blocks.front());
  Analyses.DT.changeImmediateDominator(Preheader, Copy.getHeader());

  IRBuilder<> B(Preheader->getTerminator());
  for (PHINode &Carried : L.getHeader()->phis()) {
    const auto *Counts =
        find_if(Counters, [&](const Counter &C) { return C.Phi == &Carried; });
    Value *Reached = Copies[&Carried];
    if (Counts != Counters.end())
      Reached = Counts->emitAfter(
          B, Carried.getIncomingValueForBlock(Preheader), Trips);
    Carried.setIncomingValueForBlock(Preheader, Reached);
  }
  return Copy;
}

SmallVector<Counter> copiesOf(ArrayRef<Counter> Counters,
                              ValueToValueMapTy &Copies) {
  return map_to_vector(Counters, [&](const Counter &Each) {
    return Counter{cast<PHINode>(Copies[Each.Phi]), Each.Step};
  });
}

} // namespace xteam::fuse
