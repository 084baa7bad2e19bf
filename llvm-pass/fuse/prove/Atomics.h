// Could a relaxed atomic update wait for the end of the kernel? Another
// iteration cannot count on seeing it. Only what follows it in its own thread
// could tell, and what follows a barrier or a fence there.

#ifndef XTEAM_FUSE_PROVE_ATOMICS_H
#define XTEAM_FUSE_PROVE_ATOMICS_H

#include "LLVM.h"
#include "fuse/model/Facts.h"

namespace xteam::fuse {

/// The updates of one address by one operator, whose results are not used.
struct AtomicTotal {
  /// A parameter of the kernel or a global.
  Value *Object;
  int64_t Offset;
  /// Subtractions count as additions.
  AtomicRMWInst::BinOp Operator;
  SmallVector<AtomicRMWInst *, 2> Updates;

  /// Nothing can tell that they wait, if iterations are independent and no
  /// other total has the same address.
  bool IsUnseen = false;
  /// The kernel uses its parameter for nothing but such updates, so nothing can
  /// tell either if no other pointer reaches the data.
  bool OwnsObject = false;

  Type *type() const { return Updates.front()->getType(); }
  bool commutesWith(const AtomicTotal &Other) const {
    return Operator == Other.Operator && type() == Other.type();
  }
};

/// The totals that could be updated at `End`, where all threads meet. Each is
/// unseen, or owns its object.
SmallVector<AtomicTotal, 2> findAtomicTotals(Instruction &End,
                                             const Facts &Known);

} // namespace xteam::fuse

#endif
