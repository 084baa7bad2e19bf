#include "support/Simplify.h"

#include "kmpc/Outlined.h"
#include "kmpc/Variables.h"
#include "support/CallEffects.h"
#include "support/Memory.h"
#include "support/Policy.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam {
namespace {

/// Marks a call that the budget has declined. inlineCallees runs several times
/// on a kernel, and each run has a budget of its own.
constexpr StringLiteral DeclinedAttribute = "xteam-not-inlined";

/// Leaves out what only some targets have, so that all get the same loop.
uint64_t sizeOf(const Function &F) {
  return count_if(instructions(F), [](const Instruction &I) {
    return !isa<AllocaInst, AddrSpaceCastInst, LifetimeIntrinsic>(I);
  });
}

uint64_t bytesOfLargeVariables(const Function &F) {
  uint64_t Total = 0;
  for (const Instruction &I : instructions(F)) {
    uint64_t Bytes = 0;
    if (const auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && Slot->isStaticAlloca())
      Bytes = bytesOf(*Slot);
    else if (const auto Variable = kmpc::GlobalisedVariable::match(&I))
      Bytes = Variable->constantBytes().value_or(0);
    Total += Bytes >= policy::LargeVariableBytes ? Bytes : 0;
  }
  return Total;
}

bool canInline(const CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      !needsDefinition(Call) || Call.hasFnAttr(DeclinedAttribute))
    return false;
  // At -O0 the program's functions are noinline and optnone, and clang's own
  // are noinline.
  return (!Callee->hasFnAttribute(Attribute::NoInline) ||
          Callee->hasOptNone() || kmpc::isGenerated(*Callee)) &&
         isInlineViable(*Callee).isSuccess();
}

class Budget {
public:
  /// Whether one more copy of `Callee` is affordable. If so, it is paid for.
  bool admit(const Function &Callee) {
    if (kmpc::isGenerated(Callee) && Copied.insert(&Callee).second)
      return true;
    const uint64_t Size = sizeOf(Callee);
    const uint64_t Repeated = Copied.contains(&Callee) ? Size : 0;
    const uint64_t Stack =
        Callee.hasOptNone() ? bytesOfLargeVariables(Callee) : 0;
    // The kernel and its working copy may each hold the same call.
    const bool IsCheap =
        Size <= policy::SmallFunctionSize || Callee.getNumUses() <= 2 ||
        Size * Callee.getNumUses() <= policy::MaxSizeOfAllCopies;
    if (!IsCheap || Stack > StackLeft || Repeated > RepeatsLeft ||
        (Repeated != 0 && sizeWithCallees(Callee) > policy::MaxRepeatedSize))
      return false;
    Copied.insert(&Callee);
    RepeatsLeft -= Repeated;
    StackLeft -= Stack;
    return true;
  }

private:
  /// Stops counting past the limit. A recursive function counts as past it.
  uint64_t sizeWithCallees(const Function &F) {
    constexpr uint64_t TooLarge = policy::MaxRepeatedSize + 1;
    if (const auto [Known, IsNew] = Sizes.try_emplace(&F, TooLarge); !IsNew)
      return Known->second;
    uint64_t Size = sizeOf(F);
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Size < TooLarge && canInline(*Call))
        Size += sizeWithCallees(*Call->getCalledFunction());
    return Sizes[&F] = std::min(Size, TooLarge);
  }

  SmallPtrSet<const Function *, 16> Copied;
  DenseMap<const Function *, uint64_t> Sizes;
  uint64_t RepeatsLeft = policy::RepeatBudget,
           StackLeft = policy::UnoptimisedStackBudget;
};

/// Flang leaves some allocas at their uses, where they never become registers.
void moveAllocasToEntry(Function &F) {
  // Each call of `alloca(1)` gives another byte.
  auto IsFromAllocaCall = [](const AllocaInst &Slot) {
    return Slot.getAllocatedType()->isIntegerTy(8) && Slot.getAlign() > 1;
  };
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : make_early_inc_range(Block))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && !Slot->isArrayAllocation() && !IsFromAllocaCall(*Slot))
        Slot->moveBefore(F.getEntryBlock().begin());
}

/// LLVM would learn that a maths function is pure only by inlining it.
void markAsPure(CallBase &Math) {
  Math.setDoesNotThrow();
  Math.addFnAttr(Attribute::WillReturn);
  if (any_of(Math.args(),
             [](const Value *Arg) { return Arg->getType()->isPointerTy(); }))
    Math.setOnlyAccessesArgMemory();
  else
    Math.setDoesNotAccessMemory();
}

} // namespace

void inlineCallees(Function &F) {
  SmallVector<CallBase *> Pending = allOf<CallBase>(F);
  moveAllocasToEntry(F);
  Budget Allowance;
  for (size_t Index = 0; Index < Pending.size(); ++Index) {
    CallBase *Call = Pending[Index];
    if (isMathCall(*Call))
      markAsPure(*Call);
    if (!canInline(*Call))
      continue;
    Function &Callee = *Call->getCalledFunction();
    if (!Allowance.admit(Callee)) {
      Call->addFnAttr(Attribute::get(F.getContext(), DeclinedAttribute));
      continue;
    }
    moveAllocasToEntry(Callee);
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info).isSuccess())
      append_range(Pending, Info.InlinedCallSites);
  }
}

} // namespace xteam
