// Recognises the two reduction calls of clang and flang. Each takes a list of
// pointers to the private items, and a helper that shuffles and combines them.

#include "Recognise.h"

#include "reduce/support/Calls.h"
#include "reduce/support/Memory.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xteam {
namespace {

struct ReduceCall {
  StringLiteral Name;
  Scope Over;
  /// The shuffle helper follows it.
  unsigned ListOperand;
};

constexpr ReduceCall ReduceCalls[] = {
    {"__kmpc_nvptx_parallel_reduce_nowait_v2", Scope::Parallel, 2},
    {"__kmpc_nvptx_teams_reduce_nowait_v2", Scope::Teams, 4},
};

Function *findCombiner(Value *ShuffleHelper) {
  if (auto *Helper = dyn_cast<Function>(ShuffleHelper->stripPointerCasts()))
    for (Instruction &I : instructions(*Helper))
      if (calleeName(I).contains("reduction_func"))
        return cast<CallInst>(I).getCalledFunction();
  return nullptr;
}

/// Empty unless each entry of the list is stored once.
SmallVector<Value *> findItems(Value *ListPointer) {
  auto *List = dyn_cast<AllocaInst>(ListPointer->stripPointerCasts());
  if (!List || !List->getAllocatedType()->isArrayTy())
    return {};
  const DataLayout &DL = List->getDataLayout();
  SmallVector<Value *> Items(List->getAllocatedType()->getArrayNumElements());
  for (Instruction &I : instructions(*List->getFunction())) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || objectOf(Store->getPointerOperand()) != List)
      continue;
    const auto Offset = constantOffset(Store->getPointerOperand(), List, DL);
    const uint64_t Index = Offset.value_or(-1) / int64_t{DL.getPointerSize()};
    if (!Offset || Index >= Items.size() || Items[Index])
      return {};
    Items[Index] = Store->getValueOperand();
  }
  if (any_of(Items, [](Value *Item) {
        return !Item || !Item->getType()->isPointerTy();
      }))
    return {};
  return Items;
}

/// The code that runs where the call returns 1.
std::optional<BlockRange> findMerge(CallInst &Call) {
  BasicBlock *Then = nullptr, *Done = nullptr;
  if (!match(Call.getParent()->getTerminator(),
             m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(&Call), m_One()),
                  Then, Done)))
    return std::nullopt;
  return BlockRange{Then, Done};
}

} // namespace

Error markReductions(Function &F, Directives &Found) {
  const DominatorTree DT(F);
  for (const ReduceCall &Kind : ReduceCalls) {
    for (CallInst *Call : callsTo(F, Kind.Name)) {
      Function *Combiner =
          findCombiner(Call->getArgOperand(Kind.ListOperand + 1));
      const auto Items = findItems(Call->getArgOperand(Kind.ListOperand));
      const std::optional<BlockRange> Merge = findMerge(*Call);
      if (!Combiner || Items.empty() || !Merge ||
          (Kind.Over == Scope::Parallel && !Found.regionOf(Call, DT)))
        return refuse("a reduction is not in the form that clang emits");
      (Kind.Over == Scope::Teams ? Found.TeamsMerges : Found.ParallelMerges)
          .push_back(*Merge);
      IRBuilder<> B(Call);
      Call->replaceAllUsesWith(B.CreateZExt(
          markReduction(B, Kind.Over, Combiner, Items).Call, Call->getType()));
      Call->eraseFromParent();
    }
  }
  if (Found.TeamsMerges.size() > 1)
    return refuse("it reduces across teams more than once");
  return Error::success();
}

} // namespace xteam
