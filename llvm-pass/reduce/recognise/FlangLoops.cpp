// Recognises flang's loops. Each is one runtime call, which takes the body as a
// function of the iteration number and a pointer to its variables.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Inlining.h"
#include "reduce/support/Memory.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xteam {
namespace {

struct LoopCall {
  StringLiteral Name;
  Level Sharing;
  /// The operands that hold the chunk sizes, or zero.
  unsigned TeamChunk, ThreadChunk;
};

constexpr LoopCall LoopCalls[] = {
    {"__kmpc_distribute_for_static_loop", Level::Grid, 5, 6},
    {"__kmpc_distribute_static_loop", Level::Teams, 4, 0},
    {"__kmpc_for_static_loop", Level::Lanes, 0, 5},
};

enum Operand : unsigned { Body = 1, Variables = 2, TripCount = 3 };

/// As in Schedule. Flang passes a zero where it leaves the choice open.
Value *chunkAt(CallInst &Call, unsigned Operand) {
  Value *Chunk = Operand ? Call.getArgOperand(Operand) : nullptr;
  if (!Chunk || Chunk == Constant::getNullValue(Chunk->getType()))
    return nullptr;
  IRBuilder<> B(&Call);
  Chunk = B.CreateSExt(Chunk, B.getInt64Ty());
  return isa<Constant>(Chunk)
             ? Chunk
             : B.CreateBinaryIntrinsic(Intrinsic::smax, Chunk, B.getInt64(1));
}

/// Flang hands variables to an outlined function in a nameless struct, and that
/// to a parallel region in an array.
bool onlyPassesVariables(const Type *Stored) {
  if (const auto *Fields = dyn_cast<StructType>(Stored))
    return Fields->isLiteral() &&
           any_of(Fields->elements(),
                  [](const Type *Field) { return Field->isPointerTy(); });
  return Stored->isArrayTy() && Stored->getArrayElementType()->isPointerTy();
}

/// Flang keeps a team's variables on the stack. This puts them where clang
/// does.
void showSharing(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && Slot->isStaticAlloca() &&
        !onlyPassesVariables(Slot->getAllocatedType()))
      Variables.push_back(Slot);
  // Allocas and their first uses are mixed, so each stays in its place.
  for (AllocaInst *Slot : Variables) {
    IRBuilder<> B(Slot);
    Value *Shared =
        B.CreateCall(F.getParent()->getOrInsertFunction(
                         "__kmpc_alloc_shared", B.getPtrTy(), B.getInt64Ty()),
                     B.getInt64(bytesOf(*Slot)));
    for (User *U : make_early_inc_range(Slot->users()))
      if (isa<LifetimeIntrinsic>(U))
        cast<Instruction>(U)->eraseFromParent();
    Slot->replaceAllUsesWith(B.CreateAddrSpaceCast(Shared, Slot->getType()));
    Slot->eraseFromParent();
  }
}

} // namespace

Error markCallbackLoops(Function &F, Level Sharing, Directives &Found) {
  const LoopCall &Kind = *find_if(
      LoopCalls, [&](const LoopCall &Each) { return Each.Sharing == Sharing; });
  const SmallVector<CallInst *> Calls = callsTo(F, Kind.Name);
  if (Calls.empty())
    return Error::success();
  for (CallInst *Call : Calls) {
    auto *Callback = dyn_cast<Function>(Call->getArgOperand(Body));
    auto *Within = const_cast<Region *>(Found.regionOf(Call, DominatorTree(F)));
    if (!Callback || (Kind.Sharing == Level::Teams) == (Within != nullptr))
      return refuse("its loop is not in the form that flang emits");
    if (Kind.Sharing == Level::Grid)
      Within->IsCombined = true;
    const Schedule Chunks{chunkAt(*Call, Kind.TeamChunk),
                          chunkAt(*Call, Kind.ThreadChunk)};
    if (Sharing == Level::Grid && Chunks.OfTeams && !isEven(Chunks.OfTeams))
      repeatForEachChunk(Call->getParent()->splitBasicBlock(Call),
                         Call->getNextNode());

    IRBuilder<> B(Call);
    Value *Trips = Call->getArgOperand(TripCount);
    const WorkLoop Marked =
        createLoop(B, Kind.Sharing, B.CreateZExt(Trips, B.getInt64Ty()),
                   Trips->getType(), Within ? Within->ThreadLimit : nullptr);
    Marked.setSchedule(Chunks);
    B.CreateCall(Callback, {Marked.Next, B.CreateAddrSpaceCast(
                                             Call->getArgOperand(Variables),
                                             Callback->getArg(1)->getType())});
    Call->eraseFromParent();
  }
  inlineCallees(F);
  if (Sharing == Level::Teams && !callsTo(F, "__kmpc_parallel_60").empty()) {
    showSharing(F);
    Found.ShowsSharing = true;
  }
  return Error::success();
}

} // namespace xteam
