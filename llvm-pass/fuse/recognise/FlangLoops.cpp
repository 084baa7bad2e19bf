// Each of flang's loops is one runtime call. It becomes a marked loop that
// calls the body.

#include "fuse/recognise/Recognise.h"

#include "kmpc/Loops.h"
#include "support/Simplify.h"

namespace xteam::fuse {

using kmpc::CallbackLoop;

/// The chunk size as Schedule holds it.
static Value *emitChunk(CallbackLoop Loop, const Use *Operand) {
  if (!Operand || *Operand == Constant::getNullValue((*Operand)->getType()))
    return nullptr;
  IRBuilder<> B(Loop.Call);
  Value *Chunk = B.CreateSExt(*Operand, B.getInt64Ty());
  return isa<Constant>(Chunk)
             ? Chunk
             : B.CreateBinaryIntrinsic(Intrinsic::smax, Chunk, B.getInt64(1));
}

static Error mark(CallbackLoop Loop, Level Among, Constructs &Found) {
  Function *Body = Loop.body();
  auto *Within = const_cast<Region *>(
      Found.regionOf(Loop.Call, DominatorTree(*Loop->getFunction())));
  if (!Body || (Among == Level::Teams) == (Within != nullptr))
    return refuse("its loop is not in the form that flang emits");
  if (Among == Level::Grid)
    Within->IsCombined = true;

  const Schedule Chunks{emitChunk(Loop, Loop.teamChunk()),
                        emitChunk(Loop, Loop.threadChunk())};
  if (Among == Level::Grid && Chunks.OfTeams && !isEven(Chunks.OfTeams))
    repeatForEachChunk(Loop->getParent()->splitBasicBlock(Loop.Call),
                       Loop->getNextNode());

  IRBuilder<> B(Loop.Call);
  Value *Trips = Loop.tripCount();
  const LoopNest Marked =
      createLoop(B, Among, B.CreateZExt(Trips, B.getInt64Ty()),
                 Trips->getType(), Within ? Within->threadLimit() : nullptr);
  Marked.setSchedule(Chunks);
  B.CreateCall(
      Body, {Marked.Next, B.CreateAddrSpaceCast(Loop.variables(),
                                                Body->getArg(1)->getType())});
  Loop->eraseFromParent();
  return Error::success();
}

Expected<bool> markCallbackLoops(Function &F, Level Among, Constructs &Found) {
  const SmallVector<CallInst *> Calls =
      kmpc::callsTo(F, Among == Level::Grid    ? Fn::DistributeForLoop
                       : Among == Level::Teams ? Fn::DistributeLoop
                                               : Fn::ForLoop);
  if (Calls.empty())
    return false;
  for (CallInst *Call : Calls)
    if (Error Refusal = mark({{Call}}, Among, Found))
      return Refusal;
  inlineCallees(F);
  return true;
}

} // namespace xteam::fuse
