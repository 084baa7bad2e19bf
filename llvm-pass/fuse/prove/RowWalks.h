// How a serial inner loop goes through public memory, and whether its
// iterations are independent there.

#ifndef XTEAM_FUSE_PROVE_ROWWALKS_H
#define XTEAM_FUSE_PROVE_ROWWALKS_H

#include "support/Accesses.h"
#include "support/LoopAnalyses.h"

namespace llvm {
class SCEVExpander;
} // namespace llvm

namespace xteam::fuse {

class RowWalks {
public:
  RowWalks(llvm::Loop &Inner, llvm::ScalarEvolution &SE)
      : Inner(Inner), SE(SE), Assumed(SE, Inner) {}

  /// Whether the iterations are independent, or emitOverlap can tell. This
  /// comes before the other members.
  bool areIndependent(const MemoryVisibility &Memory);

  /// Whether an access takes small steps from a start that jumps with `Row`,
  /// the index of `Outer`, and none takes large ones. Otherwise neighbouring
  /// threads may well have neighbouring addresses already.
  bool followRowsOf(const llvm::Loop &Outer, const llvm::Value &Row) const;

  bool write() const;

  /// In the preheader: whether this row's iterations may depend on each other.
  llvm::Value *emitOverlap(llvm::SCEVExpander &Expander) const;

private:
  struct Walk {
    const llvm::SCEV *Address;
    uint64_t Size;
    bool Writes;
    /// Zero unless the address takes steps of a constant size.
    int64_t Stride;
  };

  std::pair<const llvm::SCEV *, const llvm::SCEV *>
  boundsOf(const Walk &W) const;
  bool hasBounds(const Walk &W) const;

  llvm::Loop &Inner;
  llvm::ScalarEvolution &SE;
  /// Collects the assumptions that indices do not overflow.
  llvm::PredicatedScalarEvolution Assumed;
  llvm::SmallVector<Walk> Walks;
  llvm::SmallVector<std::pair<Walk, Walk>> ToCheck;
};

/// Null unless `S` takes equal steps in `L`.
const llvm::SCEVAddRecExpr *stepsIn(const llvm::Loop &L, const llvm::SCEV *S);

/// Whether `S` can be computed in the preheader of `L`.
bool isKnownBefore(const llvm::Loop &L, const llvm::SCEV *S,
                   llvm::ScalarEvolution &SE);

} // namespace xteam::fuse

#endif
