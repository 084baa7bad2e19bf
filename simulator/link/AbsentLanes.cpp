// Shuffling from an absent lane is harmless if the value is dropped, and much
// good code does that. So each value that derives from a shuffle gets a flag
// that says whether it depends on an absent lane. The flag is checked where the
// value steers a branch, forms an address or is stored for others to see.

#include "Steps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace xteam::sim {

static bool isShuffle(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && (Call->getIntrinsicID() == Intrinsic::amdgcn_ds_bpermute ||
                  Call->getIntrinsicID() == Intrinsic::amdgcn_readlane ||
                  Call->getIntrinsicID() == Intrinsic::amdgcn_permlane64 ||
                  Call->getCalledFunction()->getName().starts_with(
                      "llvm.nvvm.shfl.sync"));
}

static bool shuffles(Function &F) { return any_of(instructions(F), isShuffle); }

/// Flags follow values through registers only. Unoptimised code keeps them in
/// variables, and gets them from small wrappers around the shuffle.
static void exposeShuffledValues(Module &M) {
  constexpr unsigned MaxWrapperSize = 100, MaxWrapperDepth = 3;
  for (unsigned Depth = 0; Depth < MaxWrapperDepth; ++Depth) {
    SmallVector<CallInst *> Calls;
    for (Function &F : M)
      if (!F.getReturnType()->isVoidTy() &&
          F.getInstructionCount() <= MaxWrapperSize && shuffles(F))
        for (User *U : F.users())
          if (auto *Call = dyn_cast<CallInst>(U))
            if (Call->getCalledFunction() == &F && Call->getFunction() != &F)
              Calls.push_back(Call);
    for (CallInst *Call : Calls) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info);
    }
  }
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  for (Function &F : M)
    if (shuffles(F)) {
      removeUnreachableBlocks(F);
      SROAPass(SROAOptions::PreserveCFG).run(F, Analyses);
    }
}

/// Whether the result is a function of the operands alone.
static bool computes(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->doesNotAccessMemory() && !Call->isConvergent() &&
           !Call->getType()->isVoidTy();
  return !I.mayReadOrWriteMemory() && !I.isTerminator() && !isa<AllocaInst>(I);
}

namespace {

class FlagTracker {
public:
  explicit FlagTracker(Function &F) : B(F.getContext()) {
    SetVector<Instruction *> Derived;
    for (Instruction &I : instructions(F))
      if (isShuffle(I))
        Derived.insert(&I);
    if (Derived.empty())
      return;
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to the set.
    for (size_t Next = 0; Next < Derived.size(); ++Next)
      for (User *U : Derived[Next]->users())
        if (computes(*cast<Instruction>(U)))
          Derived.insert(cast<Instruction>(U));

    SmallVector<Instruction *> InOrder;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
      append_range(InOrder, make_pointer_range(*Block));
    for (Instruction *I : InOrder)
      if (Derived.contains(I))
        Flags.try_emplace(I, computeFlag(*I));
      else
        checkUses(*I);
    for (Instruction *I : Derived)
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (const Use &Incoming : Phi->incoming_values())
          cast<PHINode>(flagOf(Phi))
              ->addIncoming(flagOf(Incoming), Phi->getIncomingBlock(Incoming));
  }

private:
  Value *flagOf(Value *V) { return Flags.lookup_or(V, B.getFalse()); }

  Value *either(Value *X, Value *Y) {
    if (X == B.getFalse() || X == Y)
      return Y;
    return Y == B.getFalse() ? X : B.CreateOr(X, Y);
  }

  Value *both(Value *X, function_ref<Value *()> Y) {
    return X == B.getFalse() ? X : B.CreateAnd(X, Y());
  }

  /// Whether `V` is flagged, or is not `Decisive`.
  Value *leavesOpen(Value *V, Value *Decisive) {
    return either(flagOf(V), B.CreateICmpNE(V, Decisive));
  }

  Value *selectFlag(SelectInst &Select) {
    Value *X = Select.getTrueValue(), *Y = Select.getFalseValue();
    Value *Chosen = B.CreateSelect(Select.getCondition(), flagOf(X), flagOf(Y));
    return either(Chosen, both(flagOf(Select.getCondition()), [&] {
                    return X->getType()->isIntOrPtrTy()
                               ? either(flagOf(Y), leavesOpen(X, Y))
                               : B.getTrue();
                  }));
  }

  /// A zero hides the other side of an `and`, as all ones do for an `or`.
  Value *maskingFlag(Instruction &I) {
    Value *X = I.getOperand(0), *Y = I.getOperand(1);
    Value *Decisive =
        ConstantExpr::getBinOpAbsorber(I.getOpcode(), I.getType());
    Value *FromX = both(flagOf(X), [&] { return leavesOpen(Y, Decisive); });
    return either(FromX,
                  both(flagOf(Y), [&] { return leavesOpen(X, Decisive); }));
  }

  Value *computeFlag(Instruction &I) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      B.SetInsertPoint(Phi);
      return B.CreatePHI(B.getInt1Ty(), Phi->getNumIncomingValues());
    }
    B.SetInsertPoint(I.getNextNode());
    if (isShuffle(I))
      return callEngine(B, "read_absent_lane", B.getInt1Ty());
    // One flag cannot say which elements a vector's mask drops.
    if (I.getType()->isVectorTy())
      return B.getFalse();
    if (auto *Select = dyn_cast<SelectInst>(&I))
      return selectFlag(*Select);
    if (I.getOpcode() == Instruction::And || I.getOpcode() == Instruction::Or)
      return maskingFlag(I);
    Value *Flag = B.getFalse();
    for (Value *Operand : I.operands())
      Flag = either(Flag, flagOf(Operand));
    return Flag;
  }

  void checkUses(Instruction &I) {
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, BranchInst,
             SwitchInst>(I))
      return;
    B.SetInsertPoint(&I);
    for (const Use &Operand : I.operands()) {
      if (flagOf(Operand) == B.getFalse())
        continue;
      Value *Target = ConstantPointerNull::get(B.getPtrTy());
      if (isa<StoreInst>(I) && Operand.getOperandNo() == 0) {
        Target = I.getOperand(1);
        // OpenMP moves a variable whose address is taken off the stack.
        if (!isa<Argument, GlobalVariable, LoadInst>(
                getUnderlyingObject(Target, 0)))
          continue;
      }
      callEngine(B, "check_use", B.getVoidTy(), {flagOf(Operand), Target});
    }
  }

  IRBuilder<> B;
  DenseMap<Value *, Value *> Flags;
};

} // namespace

void trackAbsentLanes(Module &M) {
  exposeShuffledValues(M);
  for (Function &F : M)
    const FlagTracker Tracker(F);
}

} // namespace xteam::sim
