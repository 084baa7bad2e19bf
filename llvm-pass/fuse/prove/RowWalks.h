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

/// Loads that go up through a row of memory in small steps.
struct RowStream {
  Value *Start;
  int64_t Stride;
};

class RowWalks {
public:
  RowWalks(Loop &Inner, ScalarEvolution &SE)
      : Inner(Inner), SE(SE), Assumed(SE, Inner) {}

  /// Whether the iterations are independent, or emitOverlap can tell. This
  /// comes before the other members.
  bool areIndependent(const MemoryVisibility &Memory);

  /// Whether an access takes small steps from a start that jumps with `Row`,
  /// the index of `Outer`, and none takes large ones. Otherwise neighbouring
  /// threads may well have neighbouring addresses already.
  bool followRowsOf(const Loop &Outer, const Value &Row) const;

  bool write() const;

  /// In the preheader: those that differ from one row of `Outer` to the next.
  SmallVector<RowStream> emitStreams(SCEVExpander &Expander,
                                     const Loop &Outer) const;

  /// In the preheader: whether this row's iterations may depend on each other.
  Value *emitOverlap(SCEVExpander &Expander) const;

private:
  struct Walk {
    const SCEV *Address;
    uint64_t Size;
    bool Writes;
    /// Zero unless the address takes steps of a constant size.
    int64_t Stride;
  };

  std::pair<const SCEV *, const SCEV *> boundsOf(const Walk &W) const;
  bool hasBounds(const Walk &W) const;

  Loop &Inner;
  ScalarEvolution &SE;
  /// Collects the assumptions that indices do not overflow.
  PredicatedScalarEvolution Assumed;
  SmallVector<Walk> Walks;
  SmallVector<std::pair<Walk, Walk>> ToCheck;
};

/// Null unless `S` takes equal steps in `L`.
const SCEVAddRecExpr *stepsIn(const Loop &L, const SCEV *S);

/// Whether `S` can be computed in the preheader of `L`.
bool isKnownBefore(const Loop &L, const SCEV *S, ScalarEvolution &SE);

} // namespace xteam::fuse

#endif
