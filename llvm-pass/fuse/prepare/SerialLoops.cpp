#include "fuse/prepare/SerialLoops.h"

#include "fuse/prepare/Prepare.h"
#include "fuse/prove/InnerLoop.h"
#include "support/CallEffects.h"
#include "support/Policy.h"
#include "support/Slopes.h"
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

/// The iterations before the counter first passes the bound, or wraps around.
static Value *emitTrips(IRBuilderBase &B, const StridingLoop &Found) {
  Value *Start = Found.Phi->getIncomingValueForBlock(B.GetInsertBlock());
  Value *One = ConstantInt::get(Start->getType(), 1);
  Value *Step = B.CreateFreeze(Found.Step);
  Value *Last = B.CreateSub(Found.Bound, Start);
  if (CmpInst::isStrictPredicate(Found.GoesOnIf))
    Last = B.CreateSub(Last, One);
  Value *Trips = B.CreateAdd(
      B.CreateUDiv(Last, B.CreateBinaryIntrinsic(Intrinsic::smax, Step, One)),
      One);
  Value *Runs = B.CreateAnd(B.CreateICmp(Found.GoesOnIf, Start, Found.Bound),
                            B.CreateICmpSGE(Step, One));
  // A count with its sign bit clear lets the tiles use a narrow index.
  return B.CreateBinaryIntrinsic(
      Intrinsic::smax,
      B.CreateSelect(Runs, Trips, Constant::getNullValue(One->getType())),
      Constant::getNullValue(One->getType()));
}

/// LLVM unrolls a loop with a short constant step by itself. But if that walks
/// along memory, tiles have more loads in flight, and wider ones.
static bool gainsFromTiles(const StridingLoop &Found, LoopAnalyses &Analyses) {
  const auto *Step = dyn_cast<ConstantInt>(Found.Step);
  if (!Step || Step->getSExtValue() >= policy::MinStridingStep)
    return true;
  const unsigned MostTests =
      Analyses.SE.getSmallConstantMaxTripCount(Found.Serial);
  if (MostTests != 0 && MostTests <= policy::MinTiledOwnTrips)
    return false;
  // The back end does well enough with globals, which are mostly in shared
  // memory.
  bool Walks = false;
  for (BasicBlock *Block : Found.Serial->blocks())
    for (Instruction &I : *Block) {
      if (isMathCall(I))
        return false;
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load &&
          !isa<Constant>(getUnderlyingObject(Load->getPointerOperand())))
        Walks |= slopeOf(Load->getPointerOperand(), Found.Phi).isGentle();
    }
  return Walks;
}

void markStridingLoops(Function &F) {
  LoopAnalyses Analyses(F);
  SmallVector<StridingLoop> Chosen = findStridingLoops(F, Analyses.LI);

  erase_if(Chosen, [&](const StridingLoop &Found) {
    return !gainsFromTiles(Found, Analyses);
  });
  for (const StridingLoop &Found : Chosen) {
    IRBuilder<> B(Found.Serial->getLoopPreheader()->getTerminator());
    Value *Trips = emitTrips(B, Found);
    // The loop itself keeps a short row, which is not worth the tiles' checks.
    const bool WalksRow = isa<Constant>(Found.Step);
    if (WalksRow)
      Trips = B.CreateSelect(
          B.CreateICmpULT(Trips, ConstantInt::get(Trips->getType(),
                                                  policy::MinTiledOwnTrips)),
          Constant::getNullValue(Trips->getType()), Trips);
    const Counter Index{Found.Phi,
                        WalksRow ? Found.Step : B.CreateFreeze(Found.Step)};
    ValueToValueMapTy Copies;
    const Loop &Copy =
        copyInFront(*Found.Serial, Trips, Index, Copies, Analyses);
    markSerialLoop(Copy, Level::Own, Trips, nullptr, copiesOf(Index, Copies));
    if (!WalksRow)
      forbidReordering(*Found.Serial->getLoopLatch()->getTerminator());
  }
}

} // namespace xteam::fuse
