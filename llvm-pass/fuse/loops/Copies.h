// Copies a loop's body for the iterations of a tile, and moves their early code
// to its top.

#ifndef XTEAM_FUSE_LOOPS_COPIES_H
#define XTEAM_FUSE_LOOPS_COPIES_H

#include "fuse/loops/LoopBody.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <deque>

namespace xteam::fuse {

class BodyCopier {
public:
  /// Computes the body's invariants at the builder. That needs two iterations
  /// or more: if one then wrote what all read, the program would have a race.
  BodyCopier(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body);

  /// `V` outside the loop.
  Value *invariant(Value *V) const { return Hoisted.lookup_or(V, V); }

  /// Values of the body, and what a copy has in their place.
  using Replacements = SmallVector<std::pair<Value *, Value *>, 4>;
  /// Computes an early value at the builder, for one iteration.
  Value *valueAt(Value *V, const Replacements &With);

  /// Starts a loop over tiles at the builder. `Test` emits its condition. The
  /// builder is then at the tile's top.
  void beginLoop(function_ref<Value *()> Test);
  /// `With` must replace the index.
  void appendCopy(const Replacements &With);
  size_t numCopies() const { return Copies.size(); }
  Instruction *copyOf(Instruction *I, size_t Iteration) {
    return cast<Instruction>(Copies[Iteration][I]);
  }
  /// Moves all copies of an early instruction to the end of the tile's top.
  void moveUp(Instruction *I);
  /// Leaves the builder at the end of the tile's top.
  void goToTop() { B.SetInsertPoint(EndOfTop); }
  /// Leaves the builder after the loop.
  void endLoop();

private:
  Value *copyWith(Instruction *I, function_ref<Value *(Value *)> Replace);

  IRBuilderBase &B;
  const LoopNest &Nest;
  const LoopBody &Body;
  DenseMap<Value *, Value *> Hoisted;
  // Of the loop that is being emitted.
  BasicBlock *Header = nullptr, *After = nullptr;
  Instruction *EndOfTop = nullptr, *Backedge = nullptr;
  std::deque<ValueToValueMapTy> Copies;
};

} // namespace xteam::fuse

#endif
