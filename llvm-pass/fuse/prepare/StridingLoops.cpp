// Puts a marked copy in front of a serial loop that only reads, so that the
// copy gets tiles. The loop itself does what is left.

#include "fuse/prepare/Prepare.h"

#include "fuse/prepare/SerialLoops.h"
#include "fuse/prove/StridingLoops.h"
#include "support/CallEffects.h"
#include "support/Policy.h"
#include "support/Slopes.h"

namespace xteam::fuse {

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
  Chosen.truncate(std::min<size_t>(Chosen.size(), policy::MaxTiledOwnLoops));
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
