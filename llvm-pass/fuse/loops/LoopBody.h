// What a loop's body costs, and how it goes through memory.

#ifndef XTEAM_FUSE_LOOPS_LOOPBODY_H
#define XTEAM_FUSE_LOOPS_LOOPBODY_H

#include "fuse/prove/Motion.h"

namespace xteam::fuse {

/// Early loads, or stores, that together walk through memory without a gap.
struct Stream {
  /// By address.
  SmallVector<Instruction *, 2> Members;
  /// Bytes from one iteration to the next.
  int64_t Stride;
};

struct LoopBody : EarlyCode {
  /// The header first. Blocks that end the program are included.
  SmallVector<BasicBlock *> Blocks;
  /// Or a call that may hold one.
  bool HasInnerLoop = false;
  /// Whether tiles can be made of it. Otherwise no code is early.
  bool CanCopy = false;
  /// Whether at least one copy can be made, inner loops and all.
  bool CanCopyOnce = false;

  /// Those that differ between iterations.
  SmallVector<Instruction *> PublicAccesses;
  SmallVector<Stream> Streams;
  /// Consecutive iterations that fill a vector of the widest stream.
  unsigned RunLength = 1;
  /// As in abi::KernelPlan.
  bool ReadsNeighbours = false;

  /// What one iteration loads and stores of public memory.
  unsigned Bytes = 0;
  /// What it loads early, and of that one access to each array. The others
  /// probably hit the cache.
  unsigned EarlyBytes = 0, FreshBytes = 0;
  /// Estimates, in instructions and registers.
  unsigned Work = 0, Registers = 0;
  /// The code that its long calls become, in multiples of an exponential's.
  unsigned CallBulk = 0;

  bool varies(const Value *V) const {
    const auto *I = dyn_cast<Instruction>(V);
    return I && is_contained(Blocks, I->getParent()) &&
           !Invariant.contains(const_cast<Instruction *>(I));
  }
};

/// The loop must carry no phi.
LoopBody analyseBody(const LoopNest &Nest, const Loop &L,
                     const DominatorTree &DT,
                     const FirstIterationBlocks &OfFirstIteration);

/// Sets the streams and the run length.
void findStreams(LoopBody &Body, const Instruction *Index);

/// Whether an iteration loads from several elements of one array.
bool readsNeighbours(const LoopBody &Body, const Instruction *Index);

} // namespace xteam::fuse

#endif
