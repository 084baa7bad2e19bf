// Brings a kernel into the canonical form of Markers.h, or says why it cannot.

#ifndef XTEAM_REDUCE_RECOGNISE_RECOGNISE_H
#define XTEAM_REDUCE_RECOGNISE_RECOGNISE_H

#include "reduce/support/Kernel.h"
#include "reduce/support/Markers.h"
#include "llvm/IR/Dominators.h"

namespace xteam {

/// The blocks from `Entry` up to `Exit`.
struct BlockRange {
  llvm::BasicBlock *Entry;
  llvm::BasicBlock *Exit;

  bool contains(const llvm::Instruction *I,
                const llvm::DominatorTree &DT) const {
    return DT.dominates(Entry, I->getParent()) &&
           !DT.dominates(Exit, I->getParent());
  }
};

/// An inlined parallel region.
struct Region : BlockRange {
  /// What its `if` and `num_threads` clauses allow; null without them.
  llvm::Value *ThreadLimit;
  /// It belongs to a `distribute parallel for`.
  bool IsCombined;
};

/// What the directives say beyond the markers. The blocks are valid until the
/// kernel is first simplified.
struct Directives {
  llvm::SmallVector<Region> Regions;
  /// The blocks where a reduction's result joins the original variable.
  llvm::SmallVector<BlockRange> ParallelMerges, TeamsMerges;
  /// The variables of a team are calls of __kmpc_alloc_shared.
  bool ShowsSharing = false;
  /// A `distribute` loop of the kernel has a `dist_schedule` clause.
  bool HasDistSchedule = false;

  const Region *regionOf(const llvm::Instruction *I,
                         const llvm::DominatorTree &DT) const;
  /// Whether one thread runs `I` for its team.
  bool isSequential(const llvm::Instruction *I,
                    const llvm::DominatorTree &DT) const;
};

/// Sets the kernel's shape and the facts about its body.
llvm::Expected<Directives> recognise(Kernel &K);

// The steps of recognise.

/// What the `distribute` half of a combined loop leaves to its `for` half.
struct DistributeHalf {
  /// The flag for the last iteration.
  llvm::Value *IsLast = nullptr;
  /// As in Schedule.
  llvm::Value *Chunk = nullptr;
};

/// Marks clang's `distribute` loops. Returns those that are combined ones, by
/// the calls that open their parallel regions.
using CombinedRegions = llvm::SmallDenseMap<llvm::CallInst *, DistributeHalf>;
llvm::Expected<CombinedRegions> markDistributeLoops(llvm::Function &F,
                                                    const Directives &Found);

/// Marks clang's `for` loops in one region.
llvm::Error markForLoops(llvm::Function &F, const Region &Within,
                         DistributeHalf Around);

/// Marks the loops of one level that flang leaves to the runtime.
llvm::Error markCallbackLoops(llvm::Function &F, Level Sharing,
                              Directives &Found);

/// Marks both compilers' reduction calls.
llvm::Error markReductions(llvm::Function &F, Directives &Found);

/// Flang passes an array item as a descriptor. This makes the data the item.
llvm::Error unwrapDescriptors(llvm::Function &F);

/// Finds out what the body can observe, and refuses if that pins it to the
/// threads that clang gave it.
llvm::Error checkBody(Kernel &K, const Directives &Found);

/// Moves the variables that clang shares with a team to the stack.
llvm::Error privatiseVariables(Kernel &K, const Directives &Found);

} // namespace xteam

#endif
