// Works out how much stack a GPU's thread would need. The host's frames say
// nothing about that, so this counts the variables in the IR. Spills and saved
// registers are unknown, which makes each figure a lower bound: what fails here
// does not fit on a GPU.

#include "Steps.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/StackLifetime.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace xteam::sim {

static constexpr uint64_t ReturnAddressBytes = 8;
/// Smaller frames count at run time only if they recurse, which saves time.
static constexpr uint64_t LeastCountedFrameBytes = 256;

static uint64_t bytesOf(const AllocaInst &Variable) {
  return *Variable.getAllocationSize(Variable.getDataLayout());
}

/// Variables whose lifetimes are apart share their space.
static uint64_t frameBytes(const Function &F) {
  SmallVector<const AllocaInst *> Variables;
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Variable = dyn_cast<AllocaInst>(&I))
      if (Variable->isStaticAlloca() && !isAllocaPromotable(Variable))
        Variables.push_back(Variable);
  if (Variables.empty())
    return 0;

  StackLifetime Lifetimes(F, Variables, StackLifetime::LivenessType::May);
  Lifetimes.run();
  const auto BytesAfter = [&](const Instruction *I) {
    uint64_t Bytes = 0;
    for (const AllocaInst *Variable : Variables)
      if (Lifetimes.isAliveAfter(Variable, I))
        Bytes += bytesOf(*Variable);
    return Bytes;
  };
  uint64_t Most = BytesAfter(Variables.front());
  for (const IntrinsicInst *Marker : Lifetimes.getMarkers())
    if (Marker->getIntrinsicID() == Intrinsic::lifetime_start)
      Most = std::max(Most, BytesAfter(Marker));
  return Most;
}

static bool isSizedAtRunTime(const Instruction &I) {
  return isa<AllocaInst>(I) && !cast<AllocaInst>(I).isStaticAlloca();
}

static void pushFrame(IRBuilder<> &B, Value *Bytes) {
  callEngine(B, "push_frame", B.getVoidTy(), Bytes);
}

static void popFrame(IRBuilder<> &B, Value *Bytes) {
  callEngine(B, "pop_frame", B.getVoidTy(), Bytes);
}

static void countFrame(Function &F, uint64_t Bytes) {
  IRBuilder<> B(&F.getEntryBlock(), bodyStart(F));
  pushFrame(B, B.getInt64(Bytes));
  for (BasicBlock &Block : F) {
    Instruction *Exit = Block.getTerminator();
    if (!isa<ReturnInst>(Exit))
      continue;
    // A GPU may give a tail call its caller's frame.
    auto *Last = dyn_cast_or_null<CallInst>(Exit->getPrevNode());
    B.SetInsertPoint(Last && Last->isTailCall() ? Last : Exit);
    popFrame(B, B.getInt64(Bytes));
  }
}

/// Checks that the variable fits. It is not counted further, since it may be
/// given up before its function returns.
static void tryVariable(AllocaInst &Variable) {
  IRBuilder<> B(&Variable);
  Value *Bytes =
      B.CreateMul(B.CreateZExt(Variable.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Variable.getDataLayout().getTypeAllocSize(
                      Variable.getAllocatedType())));
  pushFrame(B, Bytes);
  popFrame(B, Bytes);
}

StackNeeds countStacks(Module &M) {
  StackNeeds Needs;
  CallGraph Calls(M);
  // Callees come first. Calls through pointers are counted only at run time.
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    for (const CallGraphNode *Node : *Group) {
      Function *F = Node->getFunction();
      if (!F || F->isDeclaration())
        continue;
      const bool Recurses = Group.hasCycle();
      StackNeed Need{0, Recurses};
      for (const CallGraphNode::CallRecord &Call : *Node) {
        const StackNeed Callee = Needs.lookup(Call.second->getFunction());
        Need.Bytes = std::max(Need.Bytes, Callee.Bytes);
        Need.IsUnbounded |= Callee.IsUnbounded;
      }
      const uint64_t Frame = frameBytes(*F) + Recurses * ReturnAddressBytes;
      Need.Bytes += Frame;
      if (Recurses || Frame >= LeastCountedFrameBytes)
        countFrame(*F, Frame);
      for (Instruction &I : instructions(*F))
        if (isSizedAtRunTime(I)) {
          tryVariable(cast<AllocaInst>(I));
          Need.IsUnbounded = true;
        }
      Needs[F] = Need;
    }
  return Needs;
}

} // namespace xteam::sim
