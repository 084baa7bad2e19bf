// The two reduction calls of clang and flang on a device. Each takes a list of
// pointers to the private items, and helpers that move and combine such lists:
//
//   if (reduce(list, helpers...) == 1)
//     merge the private items into the original ones

#ifndef XTEAM_KMPC_REDUCTIONS_H
#define XTEAM_KMPC_REDUCTIONS_H

#include "kmpc/Functions.h"

namespace xteam::kmpc {

struct ReduceCall : CallView<ReduceCall, Fn::ParallelReduce, Fn::TeamsReduce> {
  /// A reduction within a team has only the first two.
  enum Helper : unsigned {
    Shuffle,
    Gather,
    StoreRecord,
    CombineIntoRecord,
    LoadRecord,
    CombineWithRecord,
  };

  /// An item, as the shuffle helper sees it.
  struct ItemType {
    Type *Data;
    /// If set, the list points to one of these Fortran descriptors instead.
    Type *Descriptor;
  };

  bool spansTeams() const { return isCall(Call, Fn::TeamsReduce); }
  /// How many teams can have a record at once. Across teams only.
  Value *numRecords() const { return operand(2); }
  /// At least the size of the largest item.
  Value *itemBytes() const { return operand(listPosition() - 1); }
  Use &list() const { return operand(listPosition()); }
  Use &helper(Helper Which) const {
    return operand(listPosition() + 1 + Which);
  }

  /// Null unless the helpers are the compiler's.
  Function *combiner() const;
  /// Only if there is a combiner.
  SmallVector<ItemType> itemTypes() const;
  /// Empty unless each entry of the list is stored once.
  SmallVector<Value *> items() const;
  /// The branch to the merge, and past it. Null in an unfamiliar form.
  BranchInst *mergeBranch() const;

  /// Emits the reduction across teams for other items of the same types, and
  /// returns whether this thread merges. Its helpers must then be replaced.
  Value *emitAcrossTeams(IRBuilderBase &B, Value *List) const;

private:
  unsigned listPosition() const { return spansTeams() ? 4 : 2; }
  CallInst *combinerCall() const;
};

/// Whether `F` is a shuffle helper of the compiler's.
bool isShuffleHelper(const Function &F);

/// Calls such a helper, which fetches the items of the lane at `Offset` and
/// combines them if `Combines` holds.
void emitShuffleHelperCall(IRBuilderBase &B, Function &Helper, Value *List,
                           Value *Offset, Value *Combines);

/// The call by which such a helper fetches one piece of an item.
struct ShuffleCall : CallView<ShuffleCall, Fn::Shuffle> {
  Value *piece() const { return operand(0); }
  Value *offset() const { return operand(1); }
};

} // namespace xteam::kmpc

#endif
