// Could an access fault, or see another value, if it ran earlier than the
// program has it?

#ifndef XTEAM_FUSE_PROVE_MOTION_H
#define XTEAM_FUSE_PROVE_MOTION_H

#include "fuse/model/Facts.h"
#include "fuse/model/LoopNest.h"
#include "support/Accesses.h"

namespace xteam::fuse {

struct Guard {
  Value *Condition;
  bool RunsIf;
};

/// What of a loop's body can run before the rest of it, and before the rest of
/// earlier iterations, if iterations are independent. Only the order within one
/// iteration, and that of a thread's private state, must then be kept.
struct EarlyCode {
  /// Both are in program order. The second holds accesses to public memory that
  /// depend on the index, and the arithmetic that they need.
  SetVector<Instruction *> Invariant, Early;
  /// The early loads that run only on one side of a branch.
  SmallDenseMap<Instruction *, Guard> Guards;
  /// Whether this counts on any iteration being its thread's first, as the load
  /// in `all && x[i] > 0` does. That holds unless the program relies on its
  /// schedule or its launch.
  bool Speculates = false;
};

/// The blocks of `L` that a branch on a private variable leads to while that
/// still has its initial value. Empty for a kernel that writes.
using FirstIterationBlocks = SmallPtrSet<const BasicBlock *, 4>;
FirstIterationBlocks findFirstIterationBlocks(const Loop &L,
                                              const Facts &Known);

/// `Blocks` are the body of `L`, each after all that lead to it. The loop must
/// carry no phi.
EarlyCode findEarlyCode(const LoopNest &Nest, const Loop &L,
                        ArrayRef<BasicBlock *> Blocks,
                        const FirstIterationBlocks &OfFirstIteration,
                        const DominatorTree &DT,
                        const MemoryVisibility &Memory);

/// The instructions of `Outer` that compute `V` from its index, in order, if
/// they can run for any iteration before the loop starts.
std::optional<SmallVector<Instruction *>>
findCodeToRunAhead(Value *V, const LoopNest &Outer);

/// Whether a side effect may come before `I`. It could write through another
/// pointer what `I` reads.
bool mayFollowWrite(const Instruction &I, const MemoryVisibility &Memory,
                    const DominatorTree &DT, const LoopInfo &LI);

/// Whether the arithmetic that computes `V` comes before `Point`, or could.
bool canComputeBefore(Value *V, const Instruction *Point,
                      const DominatorTree &DT);

} // namespace xteam::fuse

#endif
