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
    llvm::Type *Data;
    /// If set, the list points to one of these Fortran descriptors instead.
    llvm::Type *Descriptor;
  };

  bool spansTeams() const { return isCall(Call, Fn::TeamsReduce); }
  /// How many teams can have a record at once. Across teams only.
  llvm::Value *numRecords() const { return operand(2); }
  /// At least the size of the largest item.
  llvm::Value *itemBytes() const { return operand(listPosition() - 1); }
  llvm::Use &list() const { return operand(listPosition()); }
  llvm::Use &helper(Helper Which) const {
    return operand(listPosition() + 1 + Which);
  }

  /// Null unless the helpers are the compiler's.
  llvm::Function *combiner() const;
  /// Only if there is a combiner.
  llvm::SmallVector<ItemType> itemTypes() const;
  /// Empty unless each entry of the list is stored once.
  llvm::SmallVector<llvm::Value *> items() const;
  /// The branch to the merge, and past it. Null in an unfamiliar form.
  llvm::BranchInst *mergeBranch() const;

  /// Emits the reduction across teams for other items of the same types, and
  /// returns whether this thread merges. Its helpers must then be replaced.
  llvm::Value *emitAcrossTeams(llvm::IRBuilderBase &B, llvm::Value *List) const;

private:
  unsigned listPosition() const { return spansTeams() ? 4 : 2; }
  llvm::CallInst *combinerCall() const;
};

/// Whether `F` is a shuffle helper of the compiler's.
bool isShuffleHelper(const llvm::Function &F);

/// Calls such a helper, which fetches the items of the lane at `Offset` and
/// combines them if `Combines` holds.
void emitShuffleHelperCall(llvm::IRBuilderBase &B, llvm::Function &Helper,
                           llvm::Value *List, llvm::Value *Offset,
                           llvm::Value *Combines);

/// The call by which such a helper fetches one piece of an item.
struct ShuffleCall : CallView<ShuffleCall, Fn::Shuffle> {
  llvm::Value *piece() const { return operand(0); }
  llvm::Value *offset() const { return operand(1); }
};

} // namespace xteam::kmpc

#endif
