// The lanes of an AMD wave run in step, so one that takes a lock would wait for
// the others, which wait for the lock. This makes them go from taking a lock to
// releasing it one at a time, as clang does for `critical` but flang does not.

#include "support/CallGraph.h"
#include "support/OwnCalls.h"
#include "workarounds/Workarounds.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace xteam::workarounds {

/// Marks a call that this has dealt with, as it runs again at the link.
static constexpr StringLiteral InTurns = "xteam-in-turns";

static bool waitsForLock(const Instruction &I) {
  return kmpc::isCall(&I, {Fn::SetLock, Fn::Critical});
}

static bool releasesLock(const Instruction &I) {
  return kmpc::isCall(&I, {Fn::UnsetLock, Fn::EndCritical});
}

/// The release that balances `Take`, if the code between them is entered only
/// through the one and left only through the other.
static Instruction *findRelease(Instruction &Take) {
  Function &F = *Take.getFunction();
  const DominatorTree Dominators(F);
  const PostDominatorTree PostDominators(F);
  const LoopInfo Loops(Dominators);
  BasicBlock *Start = Take.getParent();

  int Held = 0;
  for (const DomTreeNode *Node = PostDominators.getNode(Start);
       Node && Node->getBlock(); Node = Node->getIDom()) {
    BasicBlock *Block = Node->getBlock();
    if (!Dominators.dominates(Start, Block))
      return nullptr;
    if (Loops.getLoopFor(Block) != Loops.getLoopFor(Start))
      continue;
    for (Instruction &I :
         make_range(Block == Start ? Take.getIterator() : Block->begin(),
                    Block->end())) {
      Held += waitsForLock(I) || kmpc::isCall(&I, Fn::TestNestLock);
      if (releasesLock(I) && --Held == 0)
        return &I;
    }
  }
  return nullptr;
}

static void takeTurns(Instruction &Take, Instruction &Release) {
  Function &F = *Take.getFunction();
  BasicBlock *Before = Take.getParent();
  BasicBlock *Head = Before->splitBasicBlock(&Take, "turn");
  BasicBlock *Body = Head->splitBasicBlock(&Take, "turn.locked");
  BasicBlock *Latch =
      Release.getParent()->splitBasicBlock(Release.getNextNode(), "turn.next");
  BasicBlock *After = Latch->splitBasicBlock(Latch->begin(), "turn.done");

  IRBuilder<> B(Before->getTerminator());
  B.SetCurrentDebugLocation(Take.getDebugLoc());
  Value *Lanes = callRuntime(B, Runtime::ActiveLanes);

  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  PHINode *Waiting = B.CreatePHI(Lanes->getType(), 2, "waiting");
  Value *HasTurn = callRuntime(B, Runtime::HasTurn, Waiting);
  B.CreateCondBr(B.CreateIsNotNull(HasTurn), Body, Latch);

  Latch->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Latch);
  callRuntime(B, Runtime::EndTurn, Lanes);
  Value *Rest = B.CreateAnd(Waiting, B.CreateSub(Waiting, B.getInt64(1)));
  B.CreateCondBr(B.CreateIsNotNull(Rest), Head, After);
  Waiting->addIncoming(Lanes, Before);
  Waiting->addIncoming(Rest, Latch);

  // The region no longer dominates what follows it.
  const DominatorTree Dominators(F);
  SmallVector<Instruction *> Escaping;
  for (Instruction &I : instructions(F))
    if (any_of(I.uses(), [&](Use &U) { return !Dominators.dominates(&I, U); }))
      Escaping.push_back(&I);
  for (Instruction *I : Escaping)
    DemoteRegToStack(*I);
}

/// Whether `F` leaves it to its caller to take or release a lock, as the
/// members of a guard object do.
static bool isHalfOfRegion(Function &F) {
  return count_if(instructions(F), waitsForLock) !=
             count_if(instructions(F), releasesLock) &&
         !kmpc::hasCall(F, {Fn::TestLock, Fn::TestNestLock});
}

/// Brings both ends of a locked region into one function.
static void inlineHalves(Module &M) {
  constexpr unsigned MaxDepth = 6;
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth) {
    SmallVector<CallInst *> Calls;
    for (Function &F : M)
      if (!F.isInterposable() && isHalfOfRegion(F) &&
          !WholeCallGraph(M).isRecursive(F))
        append_range(Calls, callsOf(F));
    if (Calls.empty())
      break;
    for (CallInst *Call : Calls) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info).isSuccess();
    }
  }
}

void serialiseLockedRegions(Module &M) {
  inlineHalves(M);
  for (Function &F : M) {
    SmallVector<Instruction *> Takes;
    bool HasClangTurns = false;
    for (Instruction &I : instructions(F)) {
      HasClangTurns |= kmpc::isCall(&I, Fn::SyncWarp);
      if (waitsForLock(I) && !cast<CallInst>(I).hasFnAttr(InTurns))
        Takes.push_back(&I);
    }
    for (Instruction *Take : Takes) {
      if (HasClangTurns && kmpc::isCall(Take, Fn::Critical))
        continue;
      if (Instruction *Release = findRelease(*Take)) {
        takeTurns(*Take, *Release);
        cast<CallInst>(Take)->addFnAttr(
            Attribute::get(M.getContext(), InTurns));
      }
    }
  }
}

} // namespace xteam::workarounds
