// What a loop's body costs, and how it goes through memory.

#ifndef XTEAM_FUSE_LOOPS_LOOPBODY_H
#define XTEAM_FUSE_LOOPS_LOOPBODY_H

#include "fuse/prove/Motion.h"

namespace xteam::fuse {

/// Early loads, or stores, that together walk through memory without a gap.
struct Stream {
  /// By address.
  llvm::SmallVector<llvm::Instruction *, 2> Members;
  /// Bytes from one iteration to the next.
  int64_t Stride;
};

struct LoopBody : EarlyCode {
  /// The header first. Blocks that end the program are included.
  llvm::SmallVector<llvm::BasicBlock *> Blocks;
  bool HasInnerLoop = false;
  /// Whether tiles can be made of it. Otherwise no code is early.
  bool CanCopy = false;

  llvm::SmallVector<Stream> Streams;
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
};

/// The loop must carry no phi.
LoopBody analyseBody(const LoopNest &Nest, const llvm::Loop &L,
                     const llvm::DominatorTree &DT,
                     const FirstIterationBlocks &OfFirstIteration);

} // namespace xteam::fuse

#endif
