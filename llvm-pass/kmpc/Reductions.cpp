#include "kmpc/Reductions.h"

#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "kmpc/Variables.h"

namespace xteam::kmpc {

bool isShuffleHelper(const Function &F) {
  return F.getName().starts_with("_omp_reduction_shuffle_and_reduce_func");
}

/// The shuffle helper passes the combiner its own list, and then a list of what
/// it has received.
CallInst *ReduceCall::combinerCall() const {
  auto *Shuffler = dyn_cast<Function>(helper(Shuffle)->stripPointerCasts());
  if (Shuffler && isShuffleHelper(*Shuffler))
    for (CallInst *Combine : findCalls(*Shuffler, isCombiner))
      return Combine;
  return nullptr;
}

Function *ReduceCall::combiner() const {
  CallInst *Combine = combinerCall();
  return Combine ? Combine->getCalledFunction() : nullptr;
}

SmallVector<ReduceCall::ItemType> ReduceCall::itemTypes() const {
  CallInst *Combine = combinerCall();
  const Value *Received = Combine->getArgOperand(1)->stripPointerCasts();
  SmallVector<ItemType> Types;
  // The helper has a local for each item. It stores the address either in the
  // list, or in a descriptor whose address it stores next.
  Type *Described = nullptr;
  for (StoreInst *Store : allOf<StoreInst>(*Combine->getFunction())) {
    auto *Local =
        dyn_cast<AllocaInst>(Store->getValueOperand()->stripPointerCasts());
    if (!Local)
      continue;
    Type *Stored = Local->getAllocatedType();
    if (Store->getPointerOperand()->stripInBoundsConstantOffsets() != Received)
      Described = Stored;
    else if (Described)
      Types.push_back({std::exchange(Described, nullptr), Stored});
    else
      Types.push_back({Stored, nullptr});
  }
  return Types;
}

SmallVector<Value *> ReduceCall::items() const {
  auto *List = dyn_cast<AllocaInst>(list()->stripPointerCasts());
  if (!List || !List->getAllocatedType()->isArrayTy())
    return {};
  const DataLayout &DL = List->getDataLayout();
  SmallVector<Value *> Items(List->getAllocatedType()->getArrayNumElements());
  for (StoreInst *Store : storesIntoList(list())) {
    int64_t Offset = 0;
    const Value *Base = GetPointerBaseWithConstantOffset(
        Store->getPointerOperand(), Offset, DL);
    const uint64_t Index = Offset / int64_t{DL.getPointerSize()};
    if (Base != List || Index >= Items.size() || Items[Index] ||
        !Store->getValueOperand()->getType()->isPointerTy())
      return {};
    Items[Index] = Store->getValueOperand();
  }
  if (is_contained(Items, nullptr))
    return {};
  return Items;
}

BranchInst *ReduceCall::mergeBranch() const {
  auto *Branch = dyn_cast<BranchInst>(Call->getParent()->getTerminator());
  return Branch && Branch->isConditional() &&
                 PatternMatch::match(Branch->getCondition(),
                                     m_SpecificICmp(ICmpInst::ICMP_EQ,
                                                    m_Specific(Call), m_One()))
             ? Branch
             : nullptr;
}

Value *ReduceCall::emitAcrossTeams(IRBuilderBase &B, Value *List) const {
  assert(!spansTeams() && "the model must be a reduction within a team");
  constexpr unsigned CompilersRecordCount = 1024;
  KernelEnvironment::around(*Call->getFunction())
      ->set(&abi::KernelEnvironment::ReductionRecords, CompilersRecordCount);

  SmallVector<Value *> Args = {/*Location=*/operand(0),
                               emitCall(B, Fn::ReductionBuffer, B.getPtrTy()),
                               B.getInt32(CompilersRecordCount),
                               itemBytes(),
                               List,
                               helper(Shuffle)};
  Args.append(CombineWithRecord - Shuffle, helper(Gather));
  return B.CreateICmpEQ(emitCall(B, Fn::TeamsReduce, B.getInt32Ty(), Args),
                        B.getInt32(1));
}

void emitShuffleHelperCall(IRBuilderBase &B, Function &Helper, Value *List,
                           Value *Offset, Value *Combines) {
  // The helper's first algorithm always combines. With one that it does not
  // know, it shuffles and then does nothing.
  constexpr uint16_t AlwaysCombine = 0, Unknown = 3;
  B.CreateCall(&Helper, {List, /*Lane=*/B.getInt16(0),
                         B.CreateTrunc(Offset, B.getInt16Ty()),
                         B.CreateSelect(Combines, B.getInt16(AlwaysCombine),
                                        B.getInt16(Unknown))});
}

} // namespace xteam::kmpc
